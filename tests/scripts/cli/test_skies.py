"""Stars in a FITS file's own coordinates, with Astropy as the judge."""

import re
import warnings
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from pictures import save, sky

from cli.command import files
from cli.test_fits import need_astropy
from cli.test_scans import rows_of

STARS = [(40.3, 30.6), (120.5, 100.2), (20.8, 110.4)]
CENTRE = {"CRPIX1": 70.5, "CRPIX2": 50, "CRVAL1": 359.999, "CRVAL2": 62.5}
TANGENT = {"CTYPE1": "RA---TAN", "CTYPE2": "DEC--TAN"}
MATRIX = {"CD1_1": -2e-5, "CD1_2": 1e-5, "CD2_1": 1e-5, "CD2_2": 2e-5}
SIP = {"CTYPE1": "RA---TAN-SIP", "CTYPE2": "DEC--TAN-SIP", "A_ORDER": 2, "B_ORDER": 2}
HEADERS = {
    "matrix": CENTRE | TANGENT | MATRIX,
    "turned": CENTRE | TANGENT | {"CDELT1": -3e-4, "CDELT2": 3e-4, "CROTA2": 20.0},
    "sip": CENTRE | MATRIX | SIP | {"A_2_0": 3e-4, "B_1_1": -2e-4},
    "swapped": MATRIX | {"CTYPE1": "DEC--SIN", "CTYPE2": "RA---SIN", "CRVAL1": -30.0},
}


def frame(path, cards, planes=1, unit="PrimaryHDU"):
    fits = need_astropy()
    pixels = np.squeeze(np.stack([sky(STARS)] * planes))
    getattr(fits, unit)(pixels, fits.Header(cards)).writeto(path)


def test_stars_lie_where_astropy_puts_them(warpaint):
    fits = need_astropy()
    from astropy.wcs import WCS

    for name, cards in HEADERS.items():
        frame(f"{name}.fits", cards)
    frame("sip-rgb.fits", HEADERS["sip"], planes=3)
    frame("sip-packed.fits.fz", HEADERS["sip"], unit="CompImageHDU")
    warpaint(". --report stars.csv -- stars")
    rows = rows_of("stars.csv")
    assert len(rows) == 6 * len(STARS)
    warnings.simplefilter("ignore")
    for row, star in zip(rows, 6 * STARS):
        wcs = WCS(fits.Header(HEADERS[re.match(r"\./(\w+)", row["source"])[1]]))
        place = float(row["fits_x"]), float(row["fits_y"])
        assert_allclose(place, np.add(star, 1), atol=0.05)
        wanted = wcs.all_pix2world([place], 1)[0][[wcs.wcs.lng, wcs.wcs.lat]]
        assert_allclose([float(row["ra"]), float(row["dec"])], wanted, atol=1e-8, rtol=0)
        assert abs(float(row["sky"]) - 5000) < 20


def test_coordinates_that_are_unknown_are_left_out(warpaint):
    fits = need_astropy()
    frame("plain.fits", {})
    frame("galactic.fits", CENTRE | MATRIX | {"CTYPE1": "GLON-TAN", "CTYPE2": "GLAT-TAN"})
    frame("broken.fits", CENTRE | MATRIX | {"CTYPE1": "RA---XYZ", "CTYPE2": "DEC--XYZ"})
    frame("good.fits", HEADERS["sip"])
    save(sky(STARS), "plain.png")
    for words, last in {
        "plain.png -- stars": "sky",
        "plain.fits -- stars": "fits_y",
        "galactic.fits -- stars": "fits_y",
        "good.fits -- straighten angle=1 stars": "sky",
        "good.fits -- background stars": "dec",
        "broken.fits -- stars": "fits_y",
    }.items():
        assert list(warpaint.report(words)["results"][0]["steps"][-1]["stars"][0])[-1] == last
        assert ("WCS cannot be used" in warpaint.log) == ("broken" in words)

    warpaint("good.fits -o turned.fits -- straighten angle=1")
    assert not set(fits.getheader("turned.fits")) & set(HEADERS["sip"])
    warpaint.refuses("good.fits -o good.fits --overwrite -- straighten angle=1", "coordinates")


def test_regions_for_ds9(warpaint):
    frame("in.fits", {})
    warpaint("in.fits --regions stars.reg -- stars")
    title, system, *circles = Path("stars.reg").read_text().splitlines()
    assert "DS9" in title and system == "image"
    numbers = [re.fullmatch(r"circle\((.*),(.*),(.*)\)", each).groups() for each in circles]
    assert_allclose(np.array(numbers, float), [(x + 1, y + 1, 7.5) for x, y in STARS], atol=0.3)

    frame("other.fits", {})
    for words, cause in {
        "in.fits other.fits --regions a.reg -- stars": "one image",
        "in.fits --regions a.reg -- hough": "needs stars",
        "in.fits --regions other.fits -- stars": "of its own",
        "in.fits --regions a.reg --report ./a.reg -- stars": "of its own",
    }.items():
        warpaint.refuses(words, cause, status=2)
    assert files() == ["in.fits", "other.fits", "stars.reg"]


def test_a_cut_list_is_told_to_those_who_get_it(warpaint):
    frame("in.fits", {})
    step = warpaint.report("in.fits -- stars max-stars=2")["results"][0]["steps"][0]
    assert (step["total"], len(step["stars"])) == (3, 2)
    assert "2 brightest of 3" in step["warning"] and step["warning"] in warpaint.log
    warpaint.run("in.fits -- stars max-stars=1")
    assert "Only 1 of 3 stars is listed, the brightest" in warpaint.log
    warpaint("in.fits -o marked.png -- stars max-stars=2")
