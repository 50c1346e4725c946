"""mnemoray doctor."""

import typer

from cluster.cli.options import DataDir, Json
from cluster.cli.output import show

app = typer.Typer()


@app.command()
def doctor(as_json: Json = False, data_dir: DataDir = None) -> None:
    """Check the set-up, and say how to mend each fault. The exit status is 1 if there is one.

    It opens the stores itself, so give it the service's MNEMORAY_* settings. It changes nothing in them.
    """
    from cluster.checkup import examine
    from cluster.settings import load_settings

    findings = examine(load_settings(data_dir=data_dir))
    lines = (f"{'FAULT' if f.fix else 'ok':5}  {f.check}: {f.found} {f.fix or ''}".rstrip() for f in findings)
    show(findings, as_json, lines)
    raise typer.Exit(int(any(finding.fix for finding in findings)))
