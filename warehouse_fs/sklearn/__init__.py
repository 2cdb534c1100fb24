"""scikit-learn estimators over the same functions."""
