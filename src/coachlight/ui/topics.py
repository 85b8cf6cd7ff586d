"""The parts of the Topics page."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from coachlight.charts import topics as charts
from coachlight.cohort.settings import Outcome
from coachlight.service import topic_names, topics
from coachlight.service.desk import Desk
from coachlight.ui.messages import excerpt_bubbles
from coachlight.ui.tables import short_table
from coachlight.ui.text import figure_or_dash, verbatim
from coachlight.ui.widgets import chart, page_of

_NO_TOPICS = "There are no topics yet. They need words that at least four patients use in messages or diaries."
_NOT_GRANTED = "Patients' own sentences are shown only if a programme lead has granted you passages."
_COHERENCE = "Coherence is how often the ten words share a text (NPMI): 0 is by chance, 1 is always."
_USES_PER_PAGE = 10


def overview(desk: Desk) -> None:
    listed = topics.topic_list(desk)
    if listed.table.empty:
        st.info(_NO_TOPICS)
        return
    own = listed.table
    table = pd.DataFrame(
        {
            "No.": own.index + 1,
            "Name": own.given,
            "Words": own.words,
            "Share": [figure_or_dash(share, ".1%") for share in own.share],
            "Coherence": own.coherence,
        }
    )
    short_table(table if own.given.any() else table.drop(columns="Name"))
    st.caption(f"{_COHERENCE} Under One topic you can read a topic's passages and give it a name.")
    if listed.unplaced_names:
        names = ", ".join(f"“{name}”" for name in listed.unplaced_names)
        st.info(verbatim(f"Since retraining, no topic clearly matches {names}. Give such a name again where it fits."))
    if not listed.outcomes:
        st.caption("Topics can be compared by outcome once five patients who wrote have finished with each result.")
    elif outcome := _choose_outcome(listed.outcomes, key="outcome", default=listed.outcomes[0], required=True):
        chart(charts.share_by_outcome(topics.shares_by_outcome(desk, outcome), listed.table.name.tolist()), "outcomes")
        st.caption(
            "Finished patients, each held against the others in the same weeks, since those who leave write mostly"
            " early. The 95% intervals do not allow for the number of topics."
        )


def one_topic(desk: Desk) -> None:
    listed = topics.topic_list(desk)
    if listed.table.empty:
        st.info(_NO_TOPICS)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic = _choose_topic(listed.table.name.tolist())
        row = listed.table.loc[topic]
        with st.form(f"name of {listed.model} {topic}", border=False, width=440):
            line = st.container(horizontal=True, vertical_alignment="bottom")
            name = line.text_input(
                "Name, for every page", row.given, max_chars=topic_names.LONGEST_NAME, placeholder="Not named yet"
            )
            saved = line.form_submit_button("Save name")
    if saved:
        topic_names.rename(desk, listed.model, topic, name)
        st.rerun()
    figures = f"{figure_or_dash(row.share, '.1%')} of the writing · coherence {figure_or_dash(row.coherence)}"
    st.html(
        f'<b>{escape(row.words)}</b><div class="quiet">{figures} (0 is chance, 1 is words that always come'
        " together)</div>"
    )
    left, right = st.columns(2, gap="medium")
    with left:
        outcome = _choose_outcome(listed.outcomes, key="split") if listed.outcomes else None
        if len(weeks := topics.shares_by_week(desk, topic, outcome)):
            chart(charts.share_by_week(weeks), "weeks")
        st.caption("Among those who wrote in that week, if at least five did, with 95% intervals.")
    with right:
        st.markdown("**Typical passages**")
        if desk.may_read_passages:
            _excerpts(topics.typical_passages(desk, topic), st.container())
        else:
            st.info(_NOT_GRANTED)


def _choose_topic(names: Sequence[str]) -> int:
    """The address holds the topic's number, which a new name does not change."""
    numbers, key = [str(number + 1) for number in range(len(names))], "chosen topic"
    asked = st.query_params.get("topic")
    st.session_state[key] = asked if asked in numbers else numbers[0]
    number = st.selectbox(
        "Topic",
        numbers,
        format_func=lambda number: f"{number}. {names[int(number) - 1]}",
        key=key,
        on_change=lambda: st.query_params.update(topic=st.session_state[key]),
        width=360,
    )
    return int(number) - 1


def _choose_outcome(outcomes: Sequence[Outcome], **options: Any) -> Outcome | None:
    return st.segmented_control("By outcome", outcomes, format_func=str.title, bind="query-params", **options)


def word_search(desk: Desk) -> None:
    asked = st.text_input("Word or phrase", key="word", bind="query-params", icon=":material/search:", width=420)
    if not asked.strip():
        st.info(verbatim("Type any word or phrase. A word also finds its other forms, and sleep* all that start so."))
        return
    use = topics.search(desk, asked)
    if use is None:
        st.info("No patient has written this." if desk.may_read_passages else "Fewer than five patients wrote this.")
        return
    forms = f" Written as: {', '.join(use.forms)}." if len(use.forms) > 1 else ""
    times = "once" if use.uses == 1 else f"{use.uses:,} times"
    st.html(escape(f"Written {times}, by {use.patients:,} of the {use.writers:,} patients who wrote.{forms}"))
    left, right = st.columns(2, gap="medium")
    with left:
        if len(use.weekly):
            chart(charts.word_by_week(use.weekly), "word by week")
    with right:
        if desk.may_read_passages:
            place = st.container()
            shown = page_of(range(len(use.texts)), _USES_PER_PAGE, key=f"uses of {asked}")
            _excerpts(topics.in_context(desk, use, shown), place)
        else:
            st.info(_NOT_GRANTED)


def _excerpts(excerpts: Sequence[topics.Excerpt], place: Any) -> None:
    place.html(excerpt_bubbles(excerpts) or '<div class="quiet">No sentence holds its words.</div>')
