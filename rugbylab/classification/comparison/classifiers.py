"""The six classifiers of Adeyemo et al., as scikit-learn makes them."""

from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier


def six_classifiers(random_state: int | None = 0) -> dict[str, BaseEstimator]:
    """Return the six, unfitted, by name. Each rescales its own training data.

    The settings are fixed, not tuned. docs/classifiers.md compares them with WEKA's.

    ``random_state`` is the seed of the perceptron and the tree.
    """
    network = MLPClassifier(
        hidden_layer_sizes=[10],
        activation="logistic",
        solver="lbfgs",  # on a club's few rows, several times quicker than Adam
        alpha=1.0,
        tol=1e-3,
        max_iter=1000,
        random_state=random_state,
    )
    return {
        "Logistic regression": make_pipeline(
            StandardScaler(), LogisticRegression(max_iter=1000)
        ),
        "Multilayer perceptron": make_pipeline(StandardScaler(), network),
        # Without a floor on the variance, a count that one class never has in
        # training would outvote every other indicator.
        "Naive Bayes": make_pipeline(StandardScaler(), GaussianNB(var_smoothing=0.01)),
        "Support vector machine": make_pipeline(MinMaxScaler(), SVC(kernel="linear")),
        "Random tree": DecisionTreeClassifier(
            criterion="entropy", max_features="log2", random_state=random_state
        ),
        "5-nearest neighbours": make_pipeline(MinMaxScaler(), KNeighborsClassifier(5)),
    }
