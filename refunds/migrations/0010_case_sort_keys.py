from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("refunds", "0009_plain_field_names")]

    operations = [
        migrations.AddField(
            model_name="case",
            name="asked_reason",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="case",
            name="proposed_currency",
            field=models.CharField(blank=True, default="", max_length=3),
        ),
        migrations.AddField(
            model_name="case", name="proposed_minor", field=models.BigIntegerField(null=True)
        ),
    ]
