"""The JSON Schema, as an independent validator reads it."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from conftest import ROOT, program

import brink


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(program("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_every_job_of_ours_is_valid(validator):
    files = [*ROOT.glob("cases/**/*.yaml"), *ROOT.glob("tests/data/**/*.yaml")]
    assert len(files) > 40
    for file in files:
        validator.validate(yaml.safe_load(file.read_text()))


@pytest.mark.parametrize("kind", ["run", "study", "emulate", "regions"])
def test_a_new_job_is_valid_and_so_are_its_resolved_settings(kind, validator):
    program("new", kind, "job.yaml")
    validator.validate(yaml.safe_load(Path("job.yaml").read_text()))
    validator.validate(brink.check("job.yaml").summary["settings"])


@pytest.mark.parametrize(
    "job",
    [
        "gird: {}",
        "scheme: {precision: fp16}",
        "scheme: {precision: 64}",
        "simulation: {precision: 64}",
        "output: {formats: [true]}",
        "boundaries: {x_lower: {state: {density: 1}}}",
        "solids: {mine: {box: {low: [0]}}}",
        "initial: {bursts: [{power: 1}]}",
        "output: {fields: [pressure]}",
        "study: {uncertain: {mine: {normal: {sigma: 1}}}}",
        "study: {limits: {mine: {over: 1}}}",
        "study: {members: {tabel: runs.csv}}",
        "emulator: {method: best}",
        "observations: {window: {west: 1}}",
        "covariates: {mine: {path: a.nc}}",
    ],
)
def test_a_misspelt_key_or_choice_is_not(job, validator):
    assert not validator.is_valid(yaml.safe_load(job))
