"""One person's export, and backups. Backups need an admin key of the `default` tenant."""

from mnemoray.endpoint import endpoint, segment
from mnemoray.transport import Call
from mnemoray.wire.backups import Backup, Backups, Export, Imported, Restored


class BackupCalls:
    @endpoint
    def export_user(self, user_id: str, *, reveal: bool = False) -> Call[Export]:
        return Call("GET", "/v1/export", Export.model_validate_json, params={"user_id": user_id, "reveal": reveal})

    @endpoint
    def import_user(self, export: Export, user_id: str | None = None) -> Call[Imported]:
        """Under the exported id by default. Needs the `admin` scope."""
        needed = export.model_dump(mode="json", exclude={"memories", "history"})
        body = {"user_id": export.user_id if user_id is None else user_id, "export": needed}
        return Call("POST", "/v1/import", Imported.model_validate_json, body)

    @endpoint
    def create_backup(self) -> Call[Backup]:
        """In the server's backup folder."""
        return Call("POST", "/v1/backups", Backup.model_validate_json)

    @endpoint
    def backups(self) -> Call[Backups]:
        return Call("GET", "/v1/backups", Backups.model_validate_json)

    @endpoint
    def restore_backup(self, id: str) -> Call[Restored]:
        return Call("POST", f"/v1/backups/{segment(id)}/restore", Restored.model_validate_json)
