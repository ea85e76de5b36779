{name: dbt_offline, version: "1.0.0", config-version: 2}
