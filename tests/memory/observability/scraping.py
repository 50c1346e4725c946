from prometheus_client.parser import text_string_to_metric_families


def scraped(app):
    """Each sample's value, under its name without the prefix and then its labels' values."""
    response = app.admin.get("/metrics")
    assert response.status_code == 200, response.text
    samples = (sample for family in text_string_to_metric_families(response.text) for sample in family.samples)
    return {(sample.name.removeprefix("mnemoray_"), *sample.labels.values()): sample.value for sample in samples}
