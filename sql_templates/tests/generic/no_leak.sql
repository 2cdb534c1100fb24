{# Fails with each column that `score` calls suspicious. On a column, it checks that column alone. #}
{% test no_leak(model, target, column_name=none, features=none, exclude=none, event=none,
    weight=none, rows_where=none) %}
SELECT feature, reason
FROM (
{{ warehouse_fs.score(model, target, features=column_name or features, exclude=exclude, event=event,
    weight=weight, where=rows_where) }}
) AS scores
WHERE verdict = 'suspicious'
{% endtest %}
