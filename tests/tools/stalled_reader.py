#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""stalled_reader.py pipe|terminal COMMAND...: becomes COMMAND, with nobody reading its output."""
import fcntl
import os
import sys

F_SETPIPE_SZ = 1031

reader, writer = os.pipe() if sys.argv[1] == "pipe" else os.openpty()
if sys.argv[1] == "pipe":
    fcntl.fcntl(writer, F_SETPIPE_SZ, 4096)
else:
    os.dup2(writer, 0)
os.dup2(writer, 1)
os.dup2(writer, 2)
os.set_inheritable(reader, True)
os.environ.update(TERM="xterm", COLUMNS="250", LINES="70")
os.execvp(sys.argv[2], sys.argv[2:])
