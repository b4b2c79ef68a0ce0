from django.apps import AppConfig
from django.core import checks


class LearningConfig(AppConfig):
    name = "tutorial.learning"

    def ready(self) -> None:
        from tutorial.learning.content import check_lessons

        checks.register(check_lessons, "lessons")
