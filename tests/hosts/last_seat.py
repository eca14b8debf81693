"""Races eight copies of a desk for a last seat, ten times: last_seat.py LIBRARY COMMAND...

LIBRARY only sets up and audits the database, which is made in the current folder.
"""

import sys
from pathlib import Path

from desks import Database, open_desks, race

database = Database(Path("race.db"), sys.argv[1])
with open_desks([sys.argv[2:]] * 8, database) as desks:
    for number in range(10):
        race(database, desks, f"CTDL{number}", seats=1)
