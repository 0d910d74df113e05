title: Fit the culture-shift head on your own rated reviews
description: >-
  Compare your groups of reviewers, and teach the pipeline how each one's ratings relate to its
  words. The example is one Paris hotel's reviews, with the guests' countries.

vars:
  table: assets/trianon.xlsx
  # The column Content is left out: where a guest gave no title, it holds a word made from the score.
  columns: --text-column Positive --text-column Negative --rating-column Score --context-column Country
  # The worst rating and the best.
  scale: 1 10
  pipeline: small
  gpu_id: -1
  # For the workflow `joint`, which also trains the encoder.
  config: ../../configs/culture.cfg
  alpha: 0.7
  overrides: ""
  # Where corpora, models and scores go.
  work: .

assets:
  - dest: assets/trianon.xlsx
    url: https://raw.githubusercontent.com/malolry/customer_review_analysis/437bff83e8ce22aba6920bcec2318d894ac053dc/data_scraped/data_trianon_booking.xlsx
    checksum: 5a9e2567270fc7c060749f5d0f597332
    description: The guests' own texts and scores, from a student's collection

workflows:
  all: [groups, fit]
  joint: [label, train, finish]

commands:
  - name: groups
    help: Compare the groups' verdicts, and the gaps between their ratings and their words
    script:
      - python -m xlmrsa_spacy groups "${vars.table}" ${vars.columns} --scale ${vars.scale} --pipeline "${vars.pipeline}" --output "${vars.work}/metrics/groups.json" --gpu-id ${vars.gpu_id}
    deps: ["${vars.table}"]
    outputs: ["${vars.work}/metrics/groups.json"]

  - name: fit
    help: Fit the head with the encoder frozen, and keep the contexts that help on held-out reviews
    script:
      - python -m xlmrsa_spacy fit-culture "${vars.table}" "${vars.work}/training/fitted" ${vars.columns} --scale ${vars.scale} --pipeline "${vars.pipeline}" --scores "${vars.work}/metrics/shift.json" --gpu-id ${vars.gpu_id}
    deps: ["${vars.table}"]
    outputs: ["${vars.work}/training/fitted", "${vars.work}/metrics/shift.json"]

  - name: label
    help: Derive sentiment and shift labels, and hold out a fifth of the reviews
    script:
      - python -m xlmrsa_spacy label-shifts "${vars.table}" "${vars.work}/corpus" ${vars.columns} --scale ${vars.scale} --pipeline "${vars.pipeline}" --gpu-id ${vars.gpu_id}
    deps: ["${vars.table}"]
    outputs: ["${vars.work}/corpus/train.spacy", "${vars.work}/corpus/dev.spacy"]

  - name: train
    help: Train the encoder, the sentiment head and the shift head under one weighted loss
    script:
      - python -m spacy train "${vars.config}" --output "${vars.work}/training" --paths.train "${vars.work}/corpus/train.spacy" --paths.dev "${vars.work}/corpus/dev.spacy" --variables.pretrained "${vars.pipeline}" --variables.alpha ${vars.alpha} --gpu-id ${vars.gpu_id} ${vars.overrides}
    deps: ["${vars.work}/corpus/train.spacy", "${vars.work}/corpus/dev.spacy", "${vars.config}"]
    outputs: ["${vars.work}/training/model-best"]

  - name: finish
    help: Quantise to int8
    script:
      - python -m xlmrsa_spacy finish "${vars.work}/training/model-best" "${vars.work}/corpus/dev.spacy" "${vars.work}/training/joint" --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/training/model-best", "${vars.work}/corpus/dev.spacy"]
    outputs: ["${vars.work}/training/joint"]
