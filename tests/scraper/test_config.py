import pytest

from scraper.config import Config
from storage.errors import WrongUsage


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_come_from_dash_s_then_the_environment_then_the_file(faculty, monkeypatch, encoding):
    lines = ["FACULTY_MODEL=from-file", "OPENAI_API_KEY='sk-$x'", "FACULTY_MAX_DEPTH=1", "FACULTY_BUDGET_CALLS=1"]
    (faculty.folder / ".env").write_text("\r\n".join(lines), encoding=encoding, newline="")
    monkeypatch.setenv("FACULTY_MAX_DEPTH", "2")
    monkeypatch.setenv("FACULTY_BUDGET_CALLS", "2")
    config = Config.load({"FACULTY_BUDGET_CALLS": "3"})
    assert (config.model.model, config.model.api_key.get_secret_value()) == ("from-file", "sk-$x")
    assert (config.max_depth, config.budget.calls) == (2, 3)


def test_the_job_key_has_no_budget_endpoint_or_key(faculty):
    secrets = {"OPENAI_API_KEY": "sk-secret", "OPENAI_BASE_URL": "http://example.edu/v1", "FACULTY_BUDGET_CALLS": "1"}
    config = Config.load({"FACULTY_MODEL": "m"} | secrets)
    assert config.result_settings == Config.load({"FACULTY_MODEL": "m"}).result_settings
    assert "sk-secret" not in repr(config)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"FACULTY_BUDGET_CALL": "1"}, "Did you mean FACULTY_BUDGET_CALLS"),
        ({"FACULTY_BUDGET_TOKENS": "lots"}, "FACULTY_BUDGET_TOKENS must be a whole number"),
        ({"FACULTY_MODEL": "m", "OPENAI_BASE_URL": "example.edu"}, "OPENAI_BASE_URL must be an address"),
    ],
)
def test_a_bad_setting_is_named(faculty, given, message):
    with pytest.raises(WrongUsage, match=message):
        Config.load(given)
