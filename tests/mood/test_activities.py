import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachlight.mood.activities import read_activities
from coachlight.mood.categories import CATEGORIES
from coachlight.mood.coding import Assignment, Coding
from coachlight.mood.phrase_list import LABELS, shipped_entries
from coachlight.mood.second_step import logistic_learner
from coachlight.text.language import available_languages, load_language
from tests.mood import labelled

EXAMPLES = {
    "en": {
        "Went for a run, then cooked dinner with my sister.": "exercise necessary social",
        "Didn't go for a run.": "",
        "I didn’t run or swim today.": "",
        "Didn't go to work but went swimming.": "exercise",
        "No breakfast. Went jogging.": "exercise",
        "I didn't enjoy work.": "work",
        "I didn't feel like going to the gym.": "",
        "No energy after work.": "work",
        "Skipped yoga and watched a film.": "recreational",
        "I wanted to call my mum.": "",
        "Football was cancelled.": "",
        "We ran out of milk.": "",
        "Worked out for an hour.": "exercise",
        "Watched the football.": "recreational",
        "Couldn't stop thinking about it.": "rumination",
        "Couldn't stop worrying.": "rumination",
        "No headache for once.": "",
        "I want to be rid of this headache.": "sickness",
        "I couldn't sleep.": "sleep",
        "Not only did I clean, I also went to the gym.": "exercise necessary",
        "It worked!": "",
        "It all worked out.": "",
        "I worked on Saturday.": "work",
        "I'm working on my temper.": "",
        "Working on the sales report.": "work",
        "Running late again.": "",
        "Had to run some errands.": "necessary",
        "They took me as a walk-in.": "",
        "I walked through the door.": "",
        "I walked through town.": "exercise",
        "Tea before bed.": "",
        "Woke up and had tea.": "",
        "Woke up exhausted.": "sleep",
        "Woke up. Exhausted.": "",
        "Tea after work.": "work",
        "I wasn't at work.": "",
        "Nobody smiled at work.": "work",
        "My son went swimming.": "social",
        "My son went swimming with me.": "social exercise",
        "My son and I went swimming.": "social exercise",
        "Me and my son went swimming.": "social exercise",
        "Took my son swimming.": "social exercise",
        "Drove to his football.": "",
        "Met her at work.": "work social",
        "Her cough kept me up.": "sleep",
        "The cat slept.": "",
        "My mum is away.": "",
        "A day out with Priya.": "social",
        "Toast with jam.": "",
        "I should go for a run.": "",
        "I'm going to run next week.": "",
        "Going to the gym helps.": "exercise",
        "I used to swim.": "",
        "I didn't want to swim but went anyway.": "exercise",
        "I wanted to swim but couldn't force myself.": "",
    },
    "de": {
        "Heute Morgen war ich joggen und habe danach eingekauft.": "exercise necessary",
        "Ich habe keinen Sport gemacht.": "",
        "Ich trainiere heute nicht.": "",
        "Die Arbeit war nicht schön.": "work",
        "Nach der Arbeit nichts gemacht.": "work",
        "Sport ohne Pause.": "exercise",
        "Das Training ist ausgefallen.": "",
        "Morgen gehe ich schwimmen.": "",
        "Es ist gut gelaufen.": "",
        "Starke Nackenschmerzen und viel gegrübelt.": "sickness rumination",
        "Hausarbeit, dann ein Buch gelesen.": "necessary recreational",
        "Mit meiner Schwester telefoniert, kaum geschlafen.": "social sleep",
        "Heute war mein Sohn schwimmen.": "social",
        "Mein Sohn war mit mir schwimmen.": "social exercise",
        "Ich und mein Sohn waren schwimmen.": "social exercise",
        "Zum Bus gelaufen.": "",
        "5 km gelaufen.": "exercise",
        "Im Bett Tee getrunken.": "",
        "Früh ins Bett.": "sleep",
        "Kuchen mit Sahne.": "",
        "Wollte nicht joggen, habe mich aber aufgerafft.": "exercise",
        "Wollte joggen, habe mich aber nicht aufgerafft.": "",
    },
    "nl": {
        "Vanochtend hardgelopen en boodschappen gedaan.": "exercise necessary",
        "Ik heb niet gesport.": "",
        "Ik werk vandaag niet.": "",
        "Het werk was niet leuk.": "work",
        "De training is afgelast.": "",
        "Werkelijk een rare dag.": "",
        "Hoofdpijn en veel gepiekerd.": "sickness rumination",
        "Met mijn zus gebeld, slecht geslapen.": "social sleep",
        "Een film gekeken.": "recreational",
        "Mijn zoon heeft gezwommen.": "social",
        "Mijn zoon en ik hebben gezwommen.": "social exercise",
        "Naar de bus gelopen.": "",
        "5 km gelopen.": "exercise",
        "Thee op bed.": "",
        "Vroeg naar bed.": "sleep",
        "Op pad met Sanne.": "social",
        "Volgende week ga ik zwemmen.": "",
    },
    "sv": {
        "Tog en promenad och handlade mat.": "exercise necessary",
        "Jag tränade inte idag.": "",
        "Jobbet var inte roligt.": "work",
        "Hoppade över gymmet.": "",
        "En jobbig dag.": "",
        "Huvudvärk och kunde inte sluta tänka.": "sickness rumination",
        "Fikade med en kompis, sov dåligt.": "social sleep",
        "Läste en bok.": "recreational",
        "Min son simmade.": "social",
        "Jag och min son simmade.": "social exercise",
        "Gick till bussen.": "",
        "Gick 5 km.": "exercise",
        "Te i sängen.": "",
        "La mig tidigt.": "sleep",
        "En dag med Elin.": "social",
        "Nästa vecka simmar jag.": "",
    },
}
# For precision and recall alike: a label or two below what `python -m benchmarks.mood entries` prints.
FLOORS = {
    "development": {"en": 0.89, "de": 0.88, "nl": 0.89, "sv": 0.89},
    "held_out": {"en": 0.85, "de": 0.75, "nl": 0.8, "sv": 0.8},
}


def names(texts, language="en", **options):
    table = read_activities(list(texts), [language] * len(texts), **options)[list(CATEGORIES)]
    return [set(table.columns[row]) for row in table.to_numpy(bool)]


@pytest.mark.parametrize("language", EXAMPLES)
def test_sentences_get_the_activities_that_took_place(language):
    examples = EXAMPLES[language]
    found = dict(zip(examples, names(examples, language), strict=True))
    assert found == {text: set(expected.split()) for text, expected in examples.items()}


@pytest.mark.parametrize("language", available_languages())
def test_every_language_lists_every_category_under_known_labels(language):
    labels = [name for label, _ in shipped_entries(load_language(language)) for name in label.split()]
    assert set(labels) <= set(LABELS)
    assert not [phrase for _, phrase in shipped_entries(load_language(language)) if "<" in phrase]
    assert min(map(labels.count, CATEGORIES)) >= 30


@pytest.mark.parametrize(("part", "language"), labelled.SETS)
def test_the_model_labelled_entries_are_read_no_worse_than_before(part, language):
    found = labelled.scores(part, language).loc["all"]
    assert min(found.precision, found.recall) >= FLOORS[part][language]


def test_languages_mix_and_empty_texts_keep_their_rows():
    found = read_activities(["Sport gemacht.", "", "Slept. Slept again.", "..."], ["de", "en", "en", "nl"])
    assert found[["exercise", "sleep", "sentences"]].to_numpy().tolist() == [[1, 0, 1], [0, 0, 0], [0, 1, 2], [0, 0, 0]]


@settings(derandomize=True, max_examples=10, deadline=None)
@given(
    st.lists(
        st.sampled_from([*EXAMPLES["en"], "not", "run", ":)", "with", "Priya", "me", "bed", "early"])
        | st.text(max_size=12),
        min_size=1,
        max_size=4,
    )
)
def test_an_entry_is_read_the_same_beside_any_others(texts):
    assert names(texts) == [names([text])[0] for text in texts]


def coded(*votes, shipped=True):
    return Coding(tuple(Assignment(coder, "en", phrase, category) for coder, phrase, category in votes), shipped)


def test_only_agreed_phrases_count_and_they_overrule_the_shipped_list():
    coding = coded(
        *(("a", "geocache", "recreational"), ("b", "geocache", "recreational")),
        *(("a", "run", "exercise"), ("b", "run", "recreational")),
        *(("a", "shop", "none"), ("b", "shop", "none")),
        *(("a", "cook", "recreational"), ("b", "cook", "recreational")),
        ("a", "whittle", "recreational"),
    )
    texts = ["Found a geocache.", "No geocache.", "I was running.", "I shopped.", "I cooked.", "I whittle.", "I swam."]
    assert names(texts, coding=coding) == [{"recreational"}, set(), set(), set(), {"recreational"}, set(), {"exercise"}]


def test_an_agreed_word_needs_no_support_and_overrules_a_weak_one_or_a_name():
    coding = coded(("a", "bed", "sleep"), ("a", "project", "recreational"), ("a", "rex", "none"), ("a", "not", "none"))
    texts = ["Tea before bed.", "The project is due.", "Out with Rex.", "I did not swim."]
    assert names(texts) == [set(), {"work"}, {"social"}, set()]
    assert names(texts, coding=coding) == [{"sleep"}, {"recreational"}, set(), set()]


def test_coders_can_do_without_the_shipped_phrases():
    coding = coded(("a", "lake", "exercise"), shipped=False)
    assert names(["At the lake with a friend.", "Not at the lake."], coding=coding) == [{"exercise"}, set()]


def test_the_second_step_learns_from_context_and_leaves_denials_and_unknown_words():
    known = ["Sweaty muddy run."] * 20 + ["Giggling merrily, my friend."] * 20
    rest = ["Sweaty muddy scramble.", "No sweaty muddy run.", "Zebras abound."]
    assert names(known + rest)[-3:] == [set(), set(), set()]
    assert names(known + rest, learner=logistic_learner)[-3:] == [{"exercise"}, set(), set()]


def test_no_learner_puts_back_what_a_rule_or_the_coders_took_out():
    def eager(known, labels, rest):
        return np.ones((len(rest), len(CATEGORIES)), bool)

    taken_out = ["Running late.", "Tea before bed.", "He swam.", "I should swim.", "I cooked."]
    coding = coded(("a", "cook", "none"), ("a", "day", "none"))
    found = names(["I swam.", "What a day.", *taken_out], coding=coding, learner=eager)
    assert found == [{"exercise"}, set(CATEGORIES), *[set()] * len(taken_out)]


def test_any_learner_gets_the_assigned_sentences_and_labels_only_the_rest():
    def learner(known, labels, rest):
        assert [(each.words, each.context) for each in known] == [(("a", "good", "swim"), ("a", "good"))]
        assert labels.tolist() == [[name == "exercise" for name in CATEGORIES]]
        return np.array([[name == "sleep" for name in CATEGORIES]] * len(rest))

    found = read_activities(["A good swim.", "Hmm well."], ["en", "en"], learner=learner)
    assert found[["exercise", "sleep", "assigned", "learned"]].to_numpy().tolist() == [[1, 0, 1, 0], [0, 1, 0, 1]]
