"""Refuse an export or its settings before they are stored, and tell what they would bring about."""

import pandas as pd

from coachlight.cohort.build import build_cohort
from coachlight.cohort.cohort import Cohort
from coachlight.cohort.export import Export
from coachlight.cohort.settings import Settings
from coachlight.learning.neural.sources import check_name
from coachlight.service.basis import Basis
from coachlight.text.patient_language import patient_languages
from coachlight.text.word_lists import read_word_list


def as_stored(settings: Settings) -> Settings:
    """Settings that could not be read back must never reach a snapshot."""
    return Settings.from_toml(settings.to_toml())


def checked_cohort(export: Export) -> Cohort:
    """Also refuses what would otherwise fail only later, when the text is measured."""
    check_text_settings(export)
    check_languages(cohort := build_cohort(export))
    return cohort


def check_text_settings(export: Export) -> None:
    if export.settings.encoder:
        check_name(export.settings.encoder)
    for name, content in export.word_lists.items():
        read_word_list(name, content)


def check_languages(cohort: Cohort) -> None:
    written = cohort.messages.loc[cohort.messages.sender == "patient", ["patient"]]
    writers = pd.concat([written, cohort.diary.loc[cohort.diary.text.notna(), ["patient"]]]).drop_duplicates()
    patient_languages(cohort, writers[cohort.patients.language.notna().to_numpy()[writers.patient]])


def retrains(before: Export, after: Export) -> bool:
    return Basis.of(before.settings, before.word_lists) != Basis.of(after.settings, after.word_lists)
