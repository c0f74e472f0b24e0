"""Fit y = Xβ + Zb + noise by restricted maximum likelihood (REML), as lme4 does.

Given the variances, Henderson's equations give β and b. So the search is only over θ:
for each random term, the lower triangle Λ for which ΛΛᵀ is the covariance of its
effects, over the residual variance (Bates et al., 2015).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize, sparse

from rugbylab.mixed.inference import Estimates
from rugbylab.mixed.steps import reml_criterion, shrunken_effects
from rugbylab.mixed.terms import (
    RandomTerm,
    orthogonal_columns,
    require_estimable,
    require_size,
)

SMALLEST, LARGEST = 1e-3, 1e4  # a θ that counts as 0, and one that leaves no noise


class Solution(NamedTuple):
    """What one θ leads to. The lists have an entry for each random term."""

    criterion: float
    gradient: np.ndarray
    beta: np.ndarray
    covariance: np.ndarray  # of β
    residual_variance: float
    ratios: list[np.ndarray]  # ΛΛᵀ
    totals: list[
        np.ndarray
    ]  # Zᵀ(y − Xβ − Zb), by level. The effects b are ΛΛᵀ times it.
    weights: list[
        np.ndarray
    ]  # the covariance of those totals, over the residual variance


class Fit(NamedTuple):
    """The best solution, in the data's own units."""

    fixed: Estimates
    criterion: float
    residual_variance: float
    covariances: list[np.ndarray]
    effects: list[np.ndarray]  # levels by effects
    effects_se: list[np.ndarray]
    fitted: np.ndarray
    row_variances: list[float]  # what each term adds to the variance of a typical row
    is_singular: bool

    @property
    def total_variance(self) -> float:
        return self.residual_variance + sum(self.row_variances)


class Design:
    """A model's matrices and their cross-products, ready for any outcome.

    Where each row meets one level of a term, its levels don't touch one another in
    the equations. The largest such term is solved level by level, which leaves a small
    system for the other random effects and the fixed ones.
    """

    def __init__(self, X: pd.DataFrame, terms: Sequence[RandomTerm]) -> None:
        require_size(len(X), X.shape[1], [term.Z.shape[1] for term in terms])
        self.Q, self.R = orthogonal_columns(X)  # Q spans X, and is better conditioned
        require_estimable(self.Q, terms)
        self.terms, self.df = list(terms), len(X) - X.shape[1]
        sizes = [term.Z.shape[1] * _has_one_level_a_row(term) for term in terms]
        self.largest = int(np.argmax(sizes)) if any(sizes) else None
        self.others = [i for i in range(len(terms)) if i != self.largest]

        self.W = sparse.hstack(
            [*(terms[i].Z for i in self.others), sparse.csr_array(self.Q)], "csr"
        )
        self.WtW = (self.W.T @ self.W).toarray()
        ends = np.cumsum([0, *(terms[i].Z.shape[1] for i in self.others)])
        self.n_crossed = ends[-1]
        self.places = {  # of each level's effects among W's columns
            i: np.arange(first, last).reshape(-1, terms[i].size)
            for i, first, last in zip(self.others, ends, ends[1:], strict=False)
        }
        if self.largest is not None:
            Z, k = terms[self.largest].Z, terms[self.largest].size
            self.ZtW = (Z.T @ self.W).toarray().reshape(-1, k, self.W.shape[1])
            self.ZtZ = (Z.T @ Z.data.reshape(-1, k)).reshape(-1, k, k)
        self.triangles = [np.tril_indices(term.size) for term in terms]

    def fit(self, y: np.ndarray) -> Fit:
        """Find the θ with the lowest REML criterion."""
        least_squares = self.Q.T @ y
        gaps = (
            y - self.Q @ least_squares
        )  # small numbers keep the sums of squares exact
        if np.linalg.norm(gaps) <= 1e-11 * np.linalg.norm(y):
            raise ValueError(
                "The outcome never varies, beyond what the fixed effects say."
            )
        products = self._products(gaps)
        on_diagonal = np.array(
            [on for rows, columns in self.triangles for on in rows == columns], bool
        )
        theta = 0.7 * on_diagonal
        if self.terms:
            # θ may change sign. At a bound of 0 the gradient is 0, and a search would
            # stick.
            theta = optimize.minimize(
                lambda theta: self.solve(theta, *products)[:2],
                theta,
                jac=True,
                method="L-BFGS-B",
                options={"ftol": 1e-13, "gtol": 1e-6},
                bounds=[(-LARGEST, LARGEST)] * len(theta),
            ).x
            if np.abs(theta).max() > LARGEST / 2:
                raise ValueError(
                    "The outcome is the same in every row of a group, so no noise is "
                    "left to measure. Keep one row for each group."
                )
            theta[np.abs(theta) < SMALLEST] = 0
        best = self.solve(theta, *products)
        to_own_units = np.linalg.inv(self.R)
        hessian, slopes = self._derivatives(theta, products)
        fixed = Estimates(
            to_own_units @ (least_squares + best.beta),
            to_own_units @ best.covariance @ to_own_units.T,
            to_own_units @ slopes @ to_own_units.T,
            2 * np.linalg.pinv(hessian, 1e-9, hermitian=True)
            if self.terms
            else hessian,
            self.df,
        )
        return self._in_own_units(best, fixed, not theta[on_diagonal].all())

    def solve(self, theta: np.ndarray, S: np.ndarray, B: np.ndarray) -> Solution:
        """Solve Henderson's equations. S is [W y]ᵀ[W y], and B is Zᵀ[W y] by level."""
        Lambdas = self._factors(theta)
        ratios = [Lambda @ Lambda.T for Lambda in Lambdas]
        log_determinant, sums = 2 * np.log(np.abs(self.R.diagonal())).sum(), {}

        # Take the largest term's shrunken effects out of every other column.
        if self.largest is not None:
            A, ratio = self.ZtZ, ratios[self.largest]
            shrunk = shrunken_effects(B, A, ratio)
            S = S - B.reshape(-1, len(S)).T @ shrunk.reshape(-1, len(S))
            sums[self.largest] = A - A @ shrunken_effects(A, A, ratio), B - A @ shrunk
            log_determinant += np.linalg.slogdet(np.eye(len(ratio)) + ratio @ A)[
                1
            ].sum()

        # The rest is least squares, with a penalty of 1 on each standardised random
        # effect.
        T, crossed = np.eye(len(S) - 1), np.arange(self.n_crossed)
        for i, place in self.places.items():
            block = place[:, :, None], place[:, None, :]
            T[block], sums[i] = Lambdas[i], (S[block], S[place])
        M = T.T @ S[:-1, :-1] @ T
        M[crossed, crossed] += 1
        L = np.linalg.cholesky(M)
        root = np.linalg.solve(L, T.T)
        inverse = root.T @ root
        coefficients = inverse @ S[:-1, -1]
        squares = S[-1, -1] - S[-1, :-1] @ coefficients
        log_determinant += 2 * np.log(L.diagonal()).sum()

        totals, weights, gradient = [], [], []
        for i, Lambda in enumerate(Lambdas):
            own, with_W, with_y = sums[i][0], sums[i][1][..., :-1], sums[i][1][..., -1]
            through_W = (with_W.reshape(-1, len(T)) @ inverse).reshape(with_W.shape)
            totals.append(total := with_y - with_W @ coefficients)
            weights.append(weight := own - through_W @ with_W.mT)
            # The best variances make the totals as large as they are expected to be.
            by_ratio = weight.sum(axis=0) - total.T @ total * self.df / squares
            gradient += list((2 * by_ratio @ Lambda)[self.triangles[i]])
        fixed, variance = slice(self.n_crossed, None), squares / self.df
        return Solution(
            reml_criterion(log_determinant, squares, self.df),
            np.array(gradient),
            coefficients[fixed],
            variance * inverse[fixed, fixed],
            variance,
            ratios,
            totals,
            weights,
        )

    def _products(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        Wty = self.W.T @ y
        S = np.block([[self.WtW, Wty[:, None]], [Wty, y @ y]])
        if self.largest is None:
            return S, np.empty(0)
        Zty = (self.terms[self.largest].Z.T @ y).reshape(len(self.ZtW), -1, 1)
        return S, np.concatenate([self.ZtW, Zty], axis=-1)

    def _factors(self, theta: np.ndarray) -> list[np.ndarray]:
        Lambdas, first = [np.zeros((term.size, term.size)) for term in self.terms], 0
        for Lambda, (rows, columns) in zip(Lambdas, self.triangles, strict=True):
            Lambda[rows, columns] = theta[first : first + len(rows)]
            first += len(rows)
        return Lambdas

    def _derivatives(
        self, theta: np.ndarray, products: tuple[np.ndarray, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the criterion's Hessian, and how β's covariance changes with θ."""
        hessian = np.zeros((len(theta), len(theta)))
        slopes = np.zeros((len(theta), *self.R.shape))
        for i, step in enumerate(np.diag(1e-3 * np.maximum(np.abs(theta), 0.01))):
            up, down = (self.solve(theta + sign * step, *products) for sign in (1, -1))
            hessian[i] = (up.gradient - down.gradient) / (2 * step[i])
            slopes[i] = (up.covariance - down.covariance) / (2 * step[i])
        return (hessian + hessian.T) / 2, slopes

    def _in_own_units(self, best: Solution, fixed: Estimates, is_singular: bool) -> Fit:
        variance, fitted = best.residual_variance, self.Q @ (self.R @ fixed.beta)
        covariances, effects, errors = [], [], []
        for term, ratio, totals, weights in zip(self.terms, *best[-3:], strict=True):
            back, b = term.to_own_units, totals @ ratio
            unknown = variance * back @ (ratio - ratio @ weights @ ratio) @ back.T
            covariances.append(variance * back @ ratio @ back.T)
            effects.append(b @ back.T)
            errors.append(np.sqrt(np.abs(unknown.diagonal(axis1=1, axis2=2))))
            fitted += term.Z @ b.ravel()
        by_row = [variance * np.trace(ratio) for ratio in best.ratios]
        return Fit(
            fixed,
            float(best.criterion),
            variance,
            covariances,
            effects,
            errors,
            fitted,
            by_row,
            is_singular,
        )


def _has_one_level_a_row(term: RandomTerm) -> bool:
    return bool((np.diff(term.Z.indptr) == term.size).all()) and bool(
        (np.ptp(term.Z.indices.reshape(-1, term.size) // term.size, axis=1) == 0).all()
    )
