from argparse import ArgumentParser
from itertools import product
from typing import Any

from django.core.management import BaseCommand

from tutorial.site import translations


class Command(BaseCommand):
    help = "Update and compile the catalogues of each named app, and list what is left to translate."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("apps", nargs="+", metavar="APP", help="a folder of tutorial/, such as learning")

    def handle(self, *args: Any, apps: list[str], **options: Any) -> None:
        for app, lang in product(apps, translations.TRANSLATED):
            catalogue = translations.current_catalogue(app, lang)
            translations.save(app, lang, catalogue)
            for words in translations.untranslated(catalogue):
                self.stdout.write(f"{app}: to translate into {lang}: {words}")
