"""Namesakes were numbered on every page, in the order of joining. Each now keeps the number that they had."""

from collections import Counter
from typing import Any

from django.db import migrations, models


def number_namesakes(apps: Any, _schema_editor: Any) -> None:
    enrolments = apps.get_model("learning", "Enrolment").objects
    seen: Counter[tuple[int, str]] = Counter()
    for pk, group, name in list(enrolments.order_by("pk").values_list("pk", "group", "name")):
        seen[group, name] += 1
        if seen[group, name] > 1:
            enrolments.filter(pk=pk).update(number=seen[group, name])


class Migration(migrations.Migration):
    dependencies = [("learning", "0005_rename_sitting")]

    operations = [
        migrations.AddField(
            model_name="enrolment",
            name="number",
            field=models.PositiveIntegerField(
                default=1, help_text="Among namesakes in a cohort. It stays when they leave."
            ),
        ),
        migrations.RunPython(number_namesakes, migrations.RunPython.noop),
    ]
