"""The modules that ADK refuses to import for an agent file."""

from deflint_rules.adk.data.vendor import BLOCKED_MODULES, BLOCKED_PREFIXES

# Written out, since `sys.stdlib_module_names` differs between interpreters. A module that only some versions
# of Python have is left out, unless ADK names it too.
_STANDARD_LIBRARY = """
_io _posixsubprocess _socket _testcapi _testinternalcapi _thread abc antigravity argparse array ast asynchat asyncio
asyncore atexit base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cmath cmd code codecs codeop
collections colorsys commands compileall concurrent configparser contextlib contextvars copy copyreg crypt csv
ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno
faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob
graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imp importlib inspect io ipaddress itertools json
keyword linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msvcrt
multiprocessing netrc nntplib nt ntpath nturl2path numbers opcode operator optparse os pathlib pdb pickle
pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr
pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select
selectors shelve shlex shutil signal site smtpd smtplib socket socketserver sqlite3 sre_compile sre_constants
sre_parse ssl stat statistics string stringprep struct subprocess symtable sys sysconfig syslog tabnanny tarfile
telnetlib tempfile termios test textwrap this threading time timeit tkinter token tokenize tomllib trace traceback
tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref
webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
"""
_PACKAGES = frozenset((*_STANDARD_LIBRARY.split(), *BLOCKED_MODULES))


def blocked_part(dotted: str) -> str | None:
    """The start of a dotted name that makes ADK refuse it."""
    parts = dotted.split(".")
    if parts[0] in _PACKAGES:
        return parts[0]
    if parts[:2] == ["google", "adk"]:
        for count, part in enumerate(parts, 1):
            if part.startswith("_"):
                return ".".join(parts[:count])
    return next((prefix for prefix in BLOCKED_PREFIXES if f"{dotted}.".startswith(f"{prefix}.")), None)
