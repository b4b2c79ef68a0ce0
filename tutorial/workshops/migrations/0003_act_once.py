"""Keys by which a repeated form is known, and the projected draft moved to its author's row."""

from typing import Any

from django.db import migrations, models


def hand_to_authors(apps: Any, _editor: Any) -> None:
    """A copy that matches nobody's draft may be a removed person's, so it comes off the projector."""
    for room in apps.get_model("workshops.Room").objects.exclude(spotlight=""):
        alike = apps.get_model("workshops.Repair").objects.filter(seat__room=room, request=room.spotlight)
        if repair := alike.first():
            alike.filter(pk=repair.pk).update(projected=room.spotlight)


class Migration(migrations.Migration):
    dependencies = [("workshops", "0002_rename_sitting")]

    operations = [
        migrations.AddField(
            "plan",
            "key",
            models.CharField(max_length=32, blank=True, help_text="The same for a form that is sent twice."),
        ),
        migrations.AddConstraint(
            "plan", models.UniqueConstraint(fields=["key"], condition=~models.Q(key=""), name="one_plan_a_form")
        ),
        migrations.AddField(
            "seat",
            "arrival",
            models.CharField(max_length=64, blank=True, help_text="The same for a newcomer's join sent twice."),
        ),
        migrations.AddField(
            "repair",
            "projected",
            models.TextField(blank=True, help_text="The copy of `request` that is on the projector, if one is."),
        ),
        migrations.RunPython(hand_to_authors, migrations.RunPython.noop),
        migrations.RemoveField("room", "spotlight"),
    ]
