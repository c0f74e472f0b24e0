"""Between degrees and metres, on the WGS 84 ellipsoid that GPS uses.

pyproj does both, and the tests compare with it, but many Macs can't install it.
"""

import numpy as np

RADIUS = 6_378_137.0  # m, at the equator
FLATTENING = 1 / 298.257223563
E2 = FLATTENING * (2 - FLATTENING)  # the eccentricity, squared


def project(
    latitude: np.ndarray, longitude: np.ndarray, zone: int, is_north: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Give metres east and north in a UTM zone, by Krüger's series (Karney, 2011).

    A point that is a continent away from the zone has no place on its map, and is NaN.
    """
    n, e = FLATTENING / (2 - FLATTENING), np.sqrt(E2)
    scale = 0.9996 * RADIUS / (1 + n) * (1 + n**2 / 4 + n**4 / 64)
    alphas = [
        n / 2 - 2 * n**2 / 3 + 5 * n**3 / 16 + 41 * n**4 / 180,
        13 * n**2 / 48 - 3 * n**3 / 5 + 557 * n**4 / 1440,
        61 * n**3 / 240 - 103 * n**4 / 140,
        49561 * n**4 / 161280,
    ]
    phi, lam = np.radians(latitude), np.radians(longitude - (6 * zone - 183))
    # The projection of a sphere, as north + i east, and then the ellipsoid's share.
    tau = np.sinh(np.arcsinh(np.tan(phi)) - e * np.arctanh(e * np.sin(phi)))
    east = np.arcsinh(np.sin(lam) / np.hypot(tau, np.cos(lam)))
    z = np.arctan2(tau, np.cos(lam)) + 1j * east
    z += sum(alpha * np.sin(2 * j * z) for j, alpha in enumerate(alphas, 1))
    z[abs(east) > 2] = complex(np.nan, np.nan)
    return 500_000 + scale * z.imag, (0 if is_north else 10_000_000) + scale * z.real


def moved(
    latitude: float, longitude: float, east: np.ndarray, north: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give the latitudes and longitudes of points up to a few hundred metres away."""
    phi = np.radians(latitude)
    w2 = 1 - E2 * np.sin(phi) ** 2
    across = RADIUS / np.sqrt(w2)  # the radii of curvature, across and along a meridian
    along = across * (1 - E2) / w2
    # Legendre's series for a geodesic, as far as the squares.
    up, bend = north / along, np.tan(phi) / across
    d_phi = up - east**2 * bend / along / 2 - 0.75 * E2 * np.sin(2 * phi) / w2 * up**2
    d_lam = east / (across * np.cos(phi)) * (1 + north * bend)
    return latitude + np.degrees(d_phi), longitude + np.degrees(d_lam)
