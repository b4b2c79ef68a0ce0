from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("learning", "0006_number_namesakes"),
    ]

    operations = [
        migrations.AddField(
            model_name="enrolment",
            name="shares_labs",
            field=models.BooleanField(
                default=False, help_text="Whether they agreed to show a cohort their labs' code."
            ),
        ),
        migrations.AddField(
            model_name="learnergroup",
            name="requires_labs",
            field=models.BooleanField(default=False, help_text="Whether a member must pass those lessons' labs too."),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="kind",
            field=models.CharField(
                choices=[
                    ("question", "Question"),
                    ("card", "Card"),
                    ("framing", "Framing"),
                    ("exercise", "Exercise"),
                    ("lab", "Lab"),
                    ("page", "Page"),
                ],
                max_length=12,
            ),
        ),
    ]
