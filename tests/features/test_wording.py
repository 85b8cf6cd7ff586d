import numpy as np

from coachlight.features.activity import Activity
from coachlight.features.intake import Intake
from coachlight.features.mailing import Mailing
from coachlight.features.timeline import Moments
from coachlight.features.writing import measure_writing
from tests.made_up import cohort_of


def test_names_from_the_export_read_as_words_in_a_reason():
    homes, work = ("alone", "single_parent", "shared"), ("in_work", "on_leave")
    people = "".join(f"p{at},{homes[at % 3]},{work[at % 2]}\n" for at in range(30))
    cohort = cohort_of(
        'all_finished = true\nlanguage = "en"',
        patients="patient_id,household,work\n" + people,
        messages="patient_id,day,kind,category,text\np0,1,exercise,thought_record,I noticed the thought",
        activity="patient_id,day,event\np0,1,video_seen",
    )
    writing, moments = measure_writing(cohort), Moments(np.array([0]), np.array([7]))
    families = (Intake.fit(cohort), Activity.fit(cohort), Mailing.fit(writing))
    features = {own.name: own for family in families for own, _ in family.transform(cohort, writing, moments)}
    assert features["household=single_parent"].say(0, 0.3) == "Household is something other than “single parent”"
    assert features["work=in_work"].say(0, 0.5) == "Work: on leave"
    assert features["words_in_thought_record"].say(4, 9) == "Short answers in the “thought record” exercise"
    assert not [said for own in features.values() for said in (own.label, own.above, own.below) if "_" in said]
