"""What each method is, and what the columns of its result mean, for pages that must stand alone."""

from typing import NamedTuple


class Method(NamedTuple):
    name: str
    about: str = ""
    columns: dict[str, str] = {}


def _greedy(name: str, about: str, score: str) -> Method:
    return Method(
        name,
        f"{about} Columns are picked one at a time, so read the list from the top.",
        {
            "rank": "The order in which it was picked.",
            "score": f"In bits. For the first pick, what it says about the target. {score}",
            "duplicates": "Columns that repeat it, and so were left out.",
        },
    )


METHODS = {
    "score": Method("held-out information gain"),
    "drift": Method("population stability index"),
    "shortlist": Method("shortlist: screening, then backward elimination by boosted trees"),
    "mrmr": _greedy(
        "mRMR",
        "Minimum redundancy, maximum relevance: columns that predict the target and overlap least.",
        "For the others, that less its mean overlap with the earlier picks, so it can be negative.",
    ),
    "jmi": _greedy(
        "JMI",
        "Joint mutual information: columns that say most about the target in pairs.",
        "For the others, a sum over its pairs with all earlier picks. So it rises down the list, "
        "and a higher score there does not mean a better column.",
    ),
    "cmim": _greedy(
        "CMIM",
        "Conditional mutual information: columns that add something to every earlier pick.",
        "For the others, the least that it adds to any one earlier pick.",
    ),
    "l1-gbdt": Method(
        "L1 + GBDT",
        "An L1 logistic regression and boosted trees measure each column, or each group of a log. "
        "One that is weak on all three measures is dropped.",
        {
            "weight": "The mean size of its coefficients in the regression.",
            "n_split": "How often the trees split on it.",
            "gain": "The mean gain of those splits.",
            "users": "The users that it reaches.",
            "rows": "The rows in which it holds a value other than 0.",
        },
    ),
    "constraint": Method(
        "Constraint score",
        "Columns that keep rows of one class together and the classes apart, from few labels and many "
        "unlabelled rows. They are picked one at a time, so read the list from the top.",
        {
            "rank": "The order in which it was picked.",
            "score": "What won it that place. Lower is better.",
            "constraint_score": "Differences within classes over those between them. Near 1 tells nothing.",
            "margin_weight": "How well it parts near rows of different classes. Higher is better.",
        },
    ),
    "construct": Method(
        "Target-specific features",
        "For each target, small trees whose outputs are new features.",
        {
            "rests_on": "The columns that its trees use most.",
            "rrmse": "Cross-validated error, where 1 is that of the mean. Lower is better.",
        },
    ),
    "apply": Method("Saved bins or features", "The table's rows, with what the saved file gives for each."),
}
"""By command."""
