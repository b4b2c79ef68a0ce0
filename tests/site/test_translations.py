from collections import defaultdict

import pytest
from django.conf import settings

from tutorial.site import translations

APPS = [app.removeprefix("tutorial.") for app in settings.INSTALLED_APPS if app.startswith("tutorial.")]
pytestmark = pytest.mark.parametrize("lang", translations.TRANSLATED)


@pytest.mark.parametrize("app", APPS)
def test_every_word_of_the_interface_is_translated(app, lang):
    catalogue = translations.current_catalogue(app, lang)
    assert list(translations.untranslated(catalogue)) == [], f"run: python3 manage.py translations {app}"
    assert [str(error) for _, errors in catalogue.check() for error in errors] == []


@pytest.mark.parametrize("app", APPS)
def test_the_compiled_catalogue_matches_its_source(app, lang):
    stored = translations.po_path(app, lang).with_suffix(".mo").read_bytes()
    assert stored == translations.compiled(translations.stored_catalogue(app, lang))


def test_apps_agree_on_shared_words_because_django_merges_their_catalogues(lang):
    translated = defaultdict(set)
    for app in APPS:
        for message in translations.stored_catalogue(app, lang):
            if message.id:
                translated[message.context, message.id].add(message.string)
    assert {words: found for words, found in translated.items() if len(found) > 1} == {}
