# Joins the C files given into one, with each of the project's headers and uthash.h in the place
# where it is first included. The variable `headers` lists the folders to look in.

function locate(name,    count, folders, i, path, line) {
  count = split(headers, folders, " ")
  for (i = 1; i <= count; i++) {
    path = folders[i] "/" name
    if ((getline line < path) >= 0) {
      close(path)
      return path
    }
  }
  print "amalgamate: cannot find " name > "/dev/stderr"
  exit 1
}

function copy(name,    path, line, parts) {
  if (copied[name]++) return
  path = locate(name)
  print "\n/************** " name " **************/"
  while ((getline line < path) > 0) {
    if (line ~ /^#include ("|<uthash\.h>)/) {
      split(line, parts, /["<>]/)
      copy(parts[2])
    } else {
      print line
    }
  }
  close(path)
}

BEGIN {
  print "/*"
  print "** The enroll extension for SQLite, version " version ", joined into one file. Do not edit it."
  print "** Compile it with -DSQLITE_CORE to link it statically, or with -shared -fPIC to load it."
  print "** It contains uthash, whose copyright notice stands before its code."
  print "*/"
  print "#ifndef _XOPEN_SOURCE"
  print "#define _XOPEN_SOURCE 700"
  print "#endif"
  print "#define PRIVATE static"
  print "/* Platforms without rush mode declare some functions that they never define. */"
  print "#ifdef __GNUC__"
  print "#pragma GCC diagnostic ignored \"-Wunused-function\""
  print "#endif"
  for (i = 1; i < ARGC; i++) copy(ARGV[i])
}
