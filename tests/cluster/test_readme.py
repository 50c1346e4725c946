import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.service import environment

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md", "client/README.md"])
def test_the_first_example_runs(service, page):
    code = re.search(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]
    settings = environment(url=service.url, api_key=service.new_tenant_key())
    ran = subprocess.run([sys.executable, "-c", code], env=settings, capture_output=True, text=True, check=True)
    assert re.search(r'residence: "(Porto|杭州)"', ran.stdout)


def test_every_link_in_the_docs_leads_somewhere():
    pages = [
        *ROOT.glob("*.md"),
        *ROOT.glob("docs/*.md"),
        *ROOT.glob("models/bundled/*/*.md"),
        ROOT / "client/README.md",
    ]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
