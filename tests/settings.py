"""The real settings, on a throwaway home. TEST_DATABASE_URL chooses PostgreSQL."""

import atexit
import os
import shutil
import tempfile
from datetime import timedelta

import limits

for _name in [name for name in os.environ if name.startswith("REFUNDDESK_")]:
    del os.environ[_name]
for _name in ("REDIS_URL", "EMAIL_URL"):
    os.environ.pop(_name, None)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REFUNDDESK_HOME"] = tempfile.mkdtemp(prefix="refunddesk-test-")
atexit.register(shutil.rmtree, os.environ["REFUNDDESK_HOME"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}  # threads must share it
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 5000  # each is compiled once a run
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA temp_store=MEMORY"  # savepoints
else:
    DATABASES["default"]["TEST"] = {"NAME": f"refunddesk_test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SESSION_COOKIE_AGE = 10**9  # tests let weeks pass
WHITENOISE_AUTOREFRESH = True  # or every test client would scan the static files
API_RATE_LIMIT = limits.parse("1000000/second")  # every test begins at the same instant
WEBHOOK_WAIT = timedelta(0)  # or every story would have to wait for its reads
