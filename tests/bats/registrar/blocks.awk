# Splits a Markdown page into page.sql, its sql blocks, and page.txt, the output it shows for them:
# the text block directly after each. Both get a marker before each block, so that a diff names it.

/^```/ && fence == "" {
  fence = $0
  if (fence == "```sql") {
    marker = "== the block at line " NR
    print ".print " marker > "page.sql"
    print marker > "page.txt"
  }
  shown = fence == "```text" && after_sql
  next
}
/^```/ { after_sql = fence == "```sql"; fence = ""; shown = 0; next }
fence == "```sql" { print > "page.sql" }
shown { print > "page.txt" }
fence == "" && NF { after_sql = 0 }
