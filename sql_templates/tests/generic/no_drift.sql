{# Fails with each column and period whose PSI against the baseline is above `max_psi`. Given a `target`, it
   also fails where a column's effect has reversed. #}
{% test no_drift(model, by, period='month', max_psi=0.25, column_name=none, features=none, exclude=none,
                 weight=none, rows_where=none, baseline=none, target=none, event=none) %}
SELECT *
FROM (
{{ warehouse_fs.drift(model, by, target=target, period=period, baseline=baseline, event=event,
    features=column_name or features, exclude=exclude, weight=weight, where=rows_where) }}
) AS drift
WHERE (psi > {{ warehouse_fs.number(max_psi) }} AND verdict <> 'too few rows') OR verdict = 'reversed'
{% endtest %}
