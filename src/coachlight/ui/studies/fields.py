"""A widget for any setting, chosen by its type."""

from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from coachlight.studies.compare.settings import MODELS
from coachlight.studies.flags.settings import CLASSIFIERS
from coachlight.ui.text import verbatim

_NAMES = {**CLASSIFIERS, **MODELS, "smote": "SMOTE", "cbow": "CBOW", "email": "E-mail study", "shap": "SHAP"}
_NAMES |= {"bert_model": "BERT model", "word2vec": "Word2Vec", "fasttext": "FastText"}
_NAMES |= {"smote_ratios": "SMOTE ratios", "roc": "ROC", "top_k": "Top k features", "with_lost": "Keep lost patients"}


def in_words(name: str) -> str:
    """
    >>> in_words("second_week"), in_words("rbf_svm")
    ('Second week', 'RBF SVM')
    """
    return _NAMES.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def field(name: str, about: FieldInfo, first: Any, key: str, suggestions: Sequence[str] = ()) -> Any:
    """Starts at `first`. What it returns is for the settings to check, so that all rules stay in one place."""
    kind, label = _bare(about.annotation), in_words(name)
    shared: dict[str, Any] = {"key": key, "persist_state": "page", "help": verbatim(about.description or "") or None}
    if get_origin(kind) is tuple:
        return _several(label, _bare(get_args(kind)[0]), first, suggestions, shared)
    # Through the state, because a widget that is given a default cannot be emptied.
    st.session_state.setdefault(key, first)
    if kind is bool:
        return st.checkbox(label, wrap=True, **shared)
    if get_origin(kind) is Literal:
        index = None if NoneType in get_args(about.annotation) else 0
        return st.selectbox(label, get_args(kind), index, format_func=in_words, **shared)
    if kind in (int, float):
        step, form = (1, "%d") if kind is int else (0.05, "%g")
        return st.number_input(label, value=None, step=step, format=form, placeholder="Not set", **shared)
    options = list(dict.fromkeys(filter(None, [*suggestions, first])))
    return st.selectbox(label, options, None, accept_new_options=True, placeholder="Not set", **shared)


def _several(label: str, kind: Any, first: Sequence[Any], suggestions: Sequence[str], shared: dict[str, Any]) -> Any:
    if get_origin(kind) is Literal:
        return st.multiselect(
            label, get_args(kind), first, format_func=in_words, placeholder="Not set", wrap=True, **shared
        )
    if kind is str:
        options = list(dict.fromkeys([*first, *suggestions]))
        return st.multiselect(
            label, options, first, accept_new_options=True, placeholder="Choose or type", wrap=True, **shared
        )
    typed = st.text_input(label, ", ".join(map(str, first)), placeholder="Numbers, split by commas", **shared)
    return typed.replace(",", " ").split()


def _bare(kind: Any) -> Any:
    """Without `None` and constraints.

    >>> _bare(Annotated[int, "positive"] | None)
    <class 'int'>
    """
    while get_origin(kind) in (Annotated, Union, UnionType):
        kind = next(part for part in get_args(kind) if part is not NoneType)
    return kind
