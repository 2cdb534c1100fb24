"""A quick part of benchmarks/constraint_accuracy.py."""

from tests.constraint.accuracy import measure


def test_the_default_beats_trace_and_anova_on_correlated_columns(public_data):
    accuracy = measure(public_data / "semi" / "sonar.csv", "label", 0.2)["accuracy"]
    assert accuracy["conditional"] > max(accuracy["trace"], accuracy["ANOVA F"])
