import shutil
import sys

import psycopg
import pytest
from django.db import connection, migrations
from django.db.migrations.loader import MigrationLoader

import core.migrations
from config.database import FIRST, OUR_APPS
from tests.harness.stack import Stack

SCHEMA = """
    SELECT table_name::text, concat_ws(' ', column_name, data_type, character_maximum_length,
        is_nullable, column_default)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT tablename::text, regexp_replace(indexdef, 'INDEX \\S+', '')
    FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
    UNION ALL SELECT tgrelid::regclass::text, tgname::text FROM pg_trigger WHERE NOT tgisinternal
"""


@pytest.mark.postgres
def test_a_new_database_is_what_the_models_declare(db, own_database):
    with psycopg.connect(own_database) as new, connection.cursor() as declared:
        declared.execute(SCHEMA)
        differences = set(new.execute(SCHEMA)) ^ set(declared.fetchall())
    assert [each for each in differences if each[0].startswith(OUR_APPS)] == []


DATA_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [{last!r}]
    operations = [migrations.RunPython(lambda *_: print("The data migration ran."))]
"""
SETUP = """
import django, django.conf
django.conf.settings.MIGRATION_MODULES = {"core": "with_data"}
django.setup()
from config.database import prepare
prepare()
"""


def test_a_new_database_runs_a_data_migration(settings):
    settings.MIGRATION_MODULES = {}
    (last,) = MigrationLoader(None).graph.leaf_nodes("core")
    with Stack({"DJANGO_SETTINGS_MODULE": "config.settings"}, program=sys.executable) as stack:
        folder = shutil.copytree(core.migrations.__path__[0], stack.home / "with_data")
        (folder / "9999_data.py").write_text(DATA_MIGRATION.format(last=last))
        assert stack.run("-c", SETUP) == "The data migration ran.\n"


def test_the_migrations_that_are_taken_in_one_step_only_declare_tables(settings):
    settings.MIGRATION_MODULES = {}
    graph = MigrationLoader(None).graph
    assert {type(step) for key in FIRST.items() for step in graph.nodes[key].operations} == {
        migrations.CreateModel,
        migrations.AddField,
        migrations.AddIndex,
        migrations.AddConstraint,
    }
