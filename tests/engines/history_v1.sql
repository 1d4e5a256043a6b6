-- Rows of a simulated study, as format version 1 stored them. Never edit this: every later release must open it.
create table history_store (
    row_id text,
    run_id text,
    format_version bigint,
    run_at timestamp,
    study_name text,
    study_fingerprint text,
    package_version text,
    variable text,
    model text,
    stratifier text,
    stratum text,
    class_label text,
    metric text,
    parameter double precision,
    estimate double precision,
    ci_lower double precision,
    ci_upper double precision,
    std_error double precision,
    n bigint,
    method text,
    undefined_reason text,
    test_set_size bigint
);

insert into history_store values
    (
        '0be1ccd1f490dec845c486ac699bb5af', 'b532c697-3adf-4716-b1ab-8a56b595d838',
        1, timestamp '2027-01-04 21:53:16.179049', 'small', '9eda658fddc04145eccb5f6a9b6545c7', '0.1.0',
        'flag', 'llm', 'overall', 'overall', null, 'auroc', null,
        0.8587499999999999, 0.7075669925090883, 0.9385606079143327, 0.06060414046998161, 40,
        'delong, wilson on effective size', null, 40
    ),
    (
        'e3057b5af72c04f5b7a4adfb10d12e4b', 'b532c697-3adf-4716-b1ab-8a56b595d838',
        1, timestamp '2027-01-04 21:53:16.179049', 'small', '9eda658fddc04145eccb5f6a9b6545c7', '0.1.0',
        'flag', 'llm', 'overall', 'overall', null, 'average_precision_baseline', null,
        0.5, 0.35199526933465386, 0.6480047306653461, 0.07905694150420949, 40,
        'wilson', null, 40
    ),
    (
        '935b3c8aa52ee1106e54cd1659a02771', 'b532c697-3adf-4716-b1ab-8a56b595d838',
        1, timestamp '2027-01-04 21:53:16.179049', 'small', '9eda658fddc04145eccb5f6a9b6545c7', '0.1.0',
        'flag', 'llm', 'overall', 'overall', 'positive', 'sensitivity', null,
        0.8, 0.5839825677481066, 0.919342337420202, 0.08944271909999159, 20,
        'wilson', null, 40
    );
