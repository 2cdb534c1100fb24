{# Fails with each column and period whose PSI against the first period is above `max_psi`. #}
{% test no_drift(model, by, period='month', max_psi=0.25, column_name=none, features=none, exclude=none, weight=none, rows_where=none) %}
SELECT *
FROM (
{{ warehouse_fs.drift(model, by, period=period, features=column_name or features, exclude=exclude, weight=weight, where=rows_where) }}
) AS drift
WHERE psi > {{ warehouse_fs.number(max_psi) }} AND verdict <> 'too few rows'
{% endtest %}
