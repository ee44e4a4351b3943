"""FITS, with Astropy as the judge."""

import numpy as np
import tifffile
from headless import Skip
from numpy.testing import assert_allclose, assert_array_equal
from pictures import load, noise, sky
from scipy import ndimage

from cli.command import SHIFT, files, shifted


def need_astropy():
    try:
        from astropy.io import fits
    except ImportError as error:
        raise Skip(error) from error
    return fits


def test_fits_keeps_values_storage_and_cards(warpaint):
    fits = need_astropy()
    values = noise().astype(float)
    kinds = {
        "uint8": values,
        "uint16": values * 257,
        "int16": values * 200 - 20000,
        "int32": values * 4001 - 70000,
        "float32": values * 1e5 - 3e6,
        "float64": values / 2**60,
    }
    for kind, pixels in kinds.items():
        unit = fits.PrimaryHDU(pixels.astype(kind))
        unit.header.update({"OBJECT": "M 31", "CRPIX1": 12.5, "HIERARCH ESO DET GAIN": 1.5})
        unit.header.add_history("flat-fielded")
        unit.writeto(f"{kind}.fits", checksum=True)
    warpaint(f". -o out -- {SHIFT}")
    for kind, pixels in kinds.items():
        with fits.open(f"out/{kind}.fits") as units:
            units.verify("exception")
            header = units[0].header
            assert units[0].data.dtype.name == kind
            assert_array_equal(units[0].data, shifted(pixels), kind)
            assert (header["OBJECT"], header["CRPIX1"], header["ESO DET GAIN"]) == (
                "M 31",
                12.5,
                1.5,
            )
            assert "flat-fielded" in header["HISTORY"] and "CHECKSUM" not in header


def test_fits_scaling_and_blanks(warpaint):
    fits = need_astropy()
    stored = noise().astype(np.int16)
    stored[20, 30] = -999
    unit = fits.PrimaryHDU(stored)
    unit.header.update(BSCALE=0.25, BZERO=1000.0, BLANK=-999)
    unit.writeto("in.fits")
    physical = fits.getdata("in.fits")
    assert np.isnan(physical).sum() == 1

    warpaint("in.fits -o same.fits -- blur sigma=0")
    assert_array_equal(fits.getdata("same.fits"), physical)
    assert fits.getheader("same.fits")["BITPIX"] == 16
    warpaint("in.fits -o values.tif -- blur sigma=0")
    assert_array_equal(tifffile.imread("values.tif"), physical[::-1])
    warpaint("in.fits -o wide.fits --precision float -- box-blur radius=1")
    assert np.isnan(fits.getdata("wide.fits")).sum() == 9
    assert_allclose(fits.getdata("wide.fits")[5, 5], physical[4:7, 4:7].mean(), 1e-6)


def test_fits_is_linear(warpaint):
    fits = need_astropy()
    fits.writeto("in.fits", np.tile(np.uint16([0, 60000]), (32, 16)))
    warpaint("in.fits -o out.fits -- convolve kernel=1,1 edge=wrap")
    assert_array_equal(fits.getdata("out.fits"), 30000)


def test_fits_extensions_colours_and_packing(warpaint):
    fits = need_astropy()
    pixels = noise().astype(np.int16)
    primary = fits.PrimaryHDU(header=fits.Header({"TELESCOP": "Dobson"}))
    fits.HDUList([primary, fits.ImageHDU(pixels)]).writeto("extension.fits")
    fits.HDUList([primary, fits.CompImageHDU(pixels)]).writeto("rice.fits.fz")
    fits.writeto("zipped.fits.gz", pixels)
    warpaint(f". -o out -- {SHIFT}")
    assert files("out") == ["extension.fits", "rice.fits", "zipped.fits"]
    for name in files("out"):
        assert_array_equal(fits.getdata(f"out/{name}"), shifted(pixels), name)
    assert fits.getheader("out/extension.fits")["TELESCOP"] == "Dobson"

    fits.writeto("rgb.fits", noise(3).transpose(2, 0, 1))
    warpaint(f"rgb.fits -o rgb.png --linear -- {SHIFT}")
    assert_array_equal(load("rgb.png"), shifted(noise(3))[::-1])

    fits.writeto("cube.fits", noise(5).transpose(2, 0, 1))
    warpaint.refuses("cube.fits -- blur", "cube")
    fits.HDUList([fits.PrimaryHDU(-pixels), fits.ImageHDU(pixels)]).writeto("two.fits")
    warpaint.refuses("two.fits -- blur", "multi-page")
    warpaint(f"two.fits --page 2 -o second.fits -- {SHIFT}")
    assert_array_equal(fits.getdata("second.fits"), shifted(pixels))


def test_fits_fluxes_are_in_the_files_unit(warpaint):
    fits = need_astropy()
    pixels = sky([(40.3, 30.6)])
    fits.writeto("counts.fits", pixels)
    fits.writeto("floats.fits", pixels.astype(np.float32))
    for result in warpaint.report(". -- stars")["results"]:
        star = result["steps"][0]["stars"][0]
        assert_allclose([star["x"], star["y"]], [40.3, 127 - 30.6], atol=0.1)
        assert_allclose(star["flux"], 30000 * 2 * np.pi * 1.27**2, 0.03)


def test_fits_integers_keep_the_flux_of_deconvolved_stars(warpaint):
    fits = need_astropy()
    places = [(25.3, 30.6), (64.1, 35.2), (100.4, 28.9), (40.7, 90.3), (90.2, 95.5)]
    fits.writeto("unsigned.fits", sky(places))
    fits.writeto("signed.fits", (sky(places) // 4 + 10000).astype(np.int16))
    for result in warpaint.report(". -o out --report - -- deconvolve kernel=stars")["results"]:
        step = result["steps"][0]
        assert step["star_count"] == len(places)
        assert_allclose(step["fwhm"], 3, 0.03)
        before, after = (fits.getdata(result[key]).astype(float) for key in ("source", "output"))
        level = np.median(before)
        assert after.max() - level > 1.8 * (before.max() - level)
        for x, y in np.int_(places):
            near = np.s_[y - 8 : y + 9, x - 8 : x + 9]
            assert_allclose((after[near] - level).sum(), (before[near] - level).sum(), 0.03)


def test_fits_cut_short(warpaint):
    need_astropy().writeto("whole.fits", sky([]))
    with open("whole.fits", "rb") as whole, open("cut.fits", "wb") as cut:
        cut.write(whole.read(20000))
    warpaint.refuses(". -o out -- blur", "cut.fits", "cut short")
    assert files("out") == ["whole.fits"]


def test_a_fits_kernel_keeps_its_scale_and_centre(warpaint):
    fits = need_astropy()
    pixels = noise().astype(np.float32)
    fits.writeto("in.fits", pixels)
    for kind, shape in (
        ("f4", (8, 8)),
        ("u1", (4, 5)),
        ("u2", (3, 6)),
        ("i4", (2, 1)),
        ("f8", (1, 1)),
    ):
        kernel = noise(seed=2)[: shape[0], : shape[1]].astype(kind)
        fits.writeto("kernel.fits", kernel, overwrite=True)
        for option, reference in ("no", ndimage.convolve), ("yes", ndimage.correlate):
            options = f"kernel=layer:kernel.fits normalize=no correlate={option} edge=wrap"
            warpaint(f"in.fits -o out.fits -- convolve {options}")
            expected = reference(pixels.astype(float), kernel.astype(float), mode="wrap")
            assert_allclose(fits.getdata("out.fits"), expected, 1e-5, 1e-2, err_msg=kind)
