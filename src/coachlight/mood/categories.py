"""The eight kinds of activity that are read from text."""

# With how each ends the words "days with ...".
CATEGORIES = {
    "exercise": "exercise",
    "sickness": "illness or pain",
    "rumination": "brooding or worry",
    "work": "work or study",
    "recreational": "leisure or hobbies",
    "necessary": "chores or errands",
    "social": "company",
    "sleep": "a mention of sleep",
}
NO_CATEGORY = "none"
UNPLANNED = ("sickness", "rumination")
"""Nobody plans or skips these, so only a negation denies them."""
UNDENIABLE = ("sleep",)
"""A sleepless night is about sleep too."""
SHARED = ("social",)
"""What someone else did can still be the writer's company."""
