import json
from datetime import timedelta

import trustme
from sqlalchemy import make_url

from cluster.checkup import examine
from cluster.settings import Settings
from memory.clock import utc_now
from memory.keys import rotation
from memory.stores.opening import prepare_stores
from tests.service import run_cli


def faults(**settings):
    return {finding.check: f"{finding.found} {finding.fix}" for finding in examine(Settings(**settings)) if finding.fix}


def test_an_old_master_key_is_flagged_with_its_fix(tmp_path):
    assert faults(data_dir=tmp_path) == {} and not list(tmp_path.iterdir())
    _, keyring = prepare_stores(Settings(data_dir=tmp_path))
    rotation.rotate(keyring, utc_now() - timedelta(days=89))
    assert faults(data_dir=tmp_path) == {}
    rotation.rotate(keyring, utc_now() - timedelta(days=91))
    result = run_cli("doctor", "--json", data_dir=tmp_path)
    assert result.returncode == 1 and "master-key rotate" in json.loads(result.stdout)[0]["fix"]
    assert "does not open" in faults(data_dir=tmp_path, master_key="some other master key")["master key"]


def test_an_unfinished_rotation_is_flagged(tmp_path):
    old, new = "the old master key", "the new master key"
    prepare_stores(Settings(data_dir=tmp_path, master_key=old))
    assert run_cli("master-key", "add", data_dir=tmp_path, master_key=old, new_master_key=new).returncode == 0
    assert "retire" in faults(data_dir=tmp_path, master_key=new)["master key"]


def test_a_certificate_near_its_end_is_flagged(tmp_path):
    pem = tmp_path / "server.pem"
    for days, expected in ((60, set()), (10, {"certificates"})):
        issued = trustme.CA().issue_cert("localhost", not_after=utc_now() + timedelta(days=days))
        issued.private_key_and_cert_chain_pem.write_to_path(pem)
        assert faults(data_dir=tmp_path, tls_cert=pem, tls_key=pem).keys() == expected


def test_a_superuser_or_a_table_without_its_policy_is_flagged(tmp_path, new_postgres):
    url = new_postgres()
    database, _ = prepare_stores(Settings(data_dir=tmp_path, database_url=url))
    assert faults(data_dir=tmp_path, database_url=url) == {}
    superuser = make_url(url).set(username="test").render_as_string()
    assert "BYPASSRLS" in faults(data_dir=tmp_path, database_url=superuser)["row-level security"]
    with database.transaction() as connection:
        connection.exec_driver_sql("ALTER TABLE records NO FORCE ROW LEVEL SECURITY")
    assert "records" in faults(data_dir=tmp_path, database_url=url)["row-level security"]
    database.close()
