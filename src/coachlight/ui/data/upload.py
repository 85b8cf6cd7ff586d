"""An upload on its way in. It lives in this session's memory only, since it has not been masked yet."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from coachlight.cohort.mapping import ColumnMapping, FileMapping, Table
from coachlight.cohort.reading.propose import Proposal
from coachlight.cohort.settings import Settings
from coachlight.errors import InputError
from coachlight.service import importing
from coachlight.service.desk import Desk
from coachlight.service.export_settings import Prefer
from coachlight.service.importing import Choices, Pending

_STATE, _EDITS, _ROUND = "upload", "upload edits", "upload round"


@dataclass
class Edits:
    """What someone has said about an upload. It outlasts adding a forgotten file, or swapping in a corrected one."""

    choices: Choices = field(default_factory=Choices)
    files: dict[str, FileMapping] = field(default_factory=dict)
    options: dict[str, str | None] = field(default_factory=dict)


@dataclass
class Upload:
    desk: Desk
    identity: tuple[str | None, ...]
    """The snapshot and the files that all of this was worked out for."""
    files: dict[str, bytes]
    edits: Edits
    proposal: Proposal = field(init=False)
    settings_differ: bool = field(init=False)
    _checked: tuple[Choices, Pending | InputError] | None = None

    def __post_init__(self) -> None:
        self.settings_differ = importing.settings_for(self.desk, self.files).differs
        self.prefer(self.choices.prefer)

    @property
    def choices(self) -> Choices:
        return self.edits.choices

    @property
    def settings(self) -> Settings:
        return self.proposal.given.changed(**self.choices.settings)

    def checked(self) -> Pending | InputError:
        choices = replace(self.choices, mapping=self.proposal.mapping)
        if self._checked is None or self._checked[0] != choices:
            self._checked = None  # each holds a whole export, and so does an error's traceback
            try:
                with st.spinner("Masking, merging and checking …"):
                    self._checked = choices, importing.prepare(self.desk, self.files, choices)
            except InputError as error:
                self._checked = choices, error.with_traceback(None)
        return self._checked[1]

    def choose(self, **choices: Any) -> None:
        self.edits.choices = replace(self.choices, **choices)

    def set(self, **settings: Any) -> None:
        self.choose(settings=self.choices.settings | settings)

    def prefer(self, prefer: Prefer) -> None:
        proposal = importing.inspect(self.desk, self.files, prefer).with_options(**self.edits.options)
        for name, mapping in self.edits.files.items():
            proposal = proposal.with_file(name, mapping)
        self.proposal = proposal
        self.choose(prefer=prefer)

    def set_option(self, name: str, value: str | None) -> None:
        self.proposal, self.edits.options[name] = self.proposal.with_options(**{name: value}), value

    def set_table(self, name: str, table: Table) -> None:
        self._keep(name, self.proposal.with_table(name, table))

    def set_file(self, name: str, option: str, value: Any) -> None:
        mapping = FileMapping.model_validate(self.proposal.file(name).mapping.model_dump() | {option: value})
        self._keep(name, self.proposal.with_file(name, mapping))

    def set_column(self, name: str, header: str, /, **changes: Any) -> None:
        """Another role starts afresh: the order of a mood's labels means nothing to a date."""
        earlier = {} if "role" in changes else self.proposal.file(name).columns[header].model_dump()
        self._keep(name, self.proposal.with_column(name, header, ColumnMapping.model_validate(earlier | changes)))

    def _keep(self, name: str, proposal: Proposal) -> None:
        self.proposal, self.edits.files[name] = proposal, proposal.file(name).mapping


def receive(desk: Desk, snapshot: str | None) -> Upload | None:
    """Draws the drop zone, and returns what is in it."""
    uploaded = st.file_uploader(
        "Your export: CSV, Excel, ODS, SPSS, Parquet or JSON Lines files, loose or zipped",
        accept_multiple_files=True,
        key=f"export {st.session_state.get(_ROUND, 0)}",
    )
    if not uploaded and _EDITS in st.session_state:
        # Whoever comes back with next week's files must not find "replace the rows" still ticked.
        st.session_state[_EDITS].choices = Choices()
    identity = (snapshot, *(file.file_id for file in uploaded))
    if _STATE not in st.session_state or st.session_state[_STATE].identity != identity:
        st.session_state.pop(_STATE, None)
        if not uploaded:
            return None
        edits = st.session_state.setdefault(_EDITS, Edits())
        with st.spinner("Reading the files …"):
            st.session_state[_STATE] = Upload(desk, identity, _by_name(uploaded), edits)
    upload: Upload = st.session_state[_STATE]
    return upload


def clear() -> None:
    """A drop zone under a new key is empty."""
    st.session_state.pop(_STATE, None)
    st.session_state.pop(_EDITS, None)
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1


def _by_name(uploaded: list[UploadedFile]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for file in uploaded:
        if files.setdefault(file.name, content := file.getvalue()) != content:
            raise InputError("Two different files have this name. Remove or rename one.", file=file.name)
    return files
