"""One person's export, and backups. Backups need an admin key of the `default` tenant."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint, segment
from mnemoray.transport import Call


class BackupCalls:
    @endpoint
    def export_user(self, user_id: str, *, reveal: bool = False) -> Call[wire.backups.Export]:
        return Call(
            "GET", "/v1/export", wire.backups.Export.model_validate_json, params={"user_id": user_id, "reveal": reveal}
        )

    @endpoint
    def import_user(self, export: wire.backups.Export, user_id: str | None = None) -> Call[wire.backups.Imported]:
        """Under the exported id by default. Needs the `admin` scope."""
        needed = export.model_dump(mode="json", exclude={"memories", "history"})
        body = {"user_id": export.user_id if user_id is None else user_id, "export": needed}
        return Call("POST", "/v1/import", wire.backups.Imported.model_validate_json, body)

    @endpoint
    def create_backup(self) -> Call[wire.backups.Backup]:
        """In the server's backup folder."""
        return Call("POST", "/v1/backups", wire.backups.Backup.model_validate_json)

    @endpoint
    def backups(self) -> Call[wire.backups.Backups]:
        return Call("GET", "/v1/backups", wire.backups.Backups.model_validate_json)

    @endpoint
    def restore_backup(self, id: str) -> Call[wire.backups.Restored]:
        return Call("POST", f"/v1/backups/{segment(id)}/restore", wire.backups.Restored.model_validate_json)
