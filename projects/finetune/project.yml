title: Fine-tune on your own labels
description: >-
  Adapt the bundled pipeline to a few hundred of your own labelled sentences, with your own
  categories.

vars:
  # Your labels, in any format that `xlmrsa convert` reads.
  labels: example.csv
  name: reviews
  version: 0.1.0
  # For the workflow `all`: the pipeline to start from, and whether to `add` to its categories or
  # `replace` them.
  pipeline: small
  categories: add
  # For `from_config`: a file in ../../configs, for `spacy train`. It needs thousands of labels.
  config: xlm-roberta-base
  gpu_id: -1
  # Where corpora, models and packages go.
  work: .

directories: ["${vars.work}/packages"]

workflows:
  all: [finetune, package]
  from_config: [convert, train, finish, evaluate, package]

commands:
  - name: finetune
    help: Fine-tune with rehearsal, quantise, and score before and after
    script:
      - python -m xlmrsa_spacy finetune "${vars.labels}" "${vars.work}/training/final" --pipeline "${vars.pipeline}" --scores "${vars.work}/metrics/finetune.json" --gpu-id ${vars.gpu_id} --${vars.categories}-categories
    deps: ["${vars.labels}"]
    outputs: ["${vars.work}/training/final"]

  - name: convert
    help: Convert the labels, and hold out a fifth of the texts
    script:
      - python -m xlmrsa_spacy convert "${vars.labels}" --output "${vars.work}/corpus/train.spacy" --dev-output "${vars.work}/corpus/dev.spacy" --dev-share 0.2
    deps: ["${vars.labels}"]
    outputs: ["${vars.work}/corpus/train.spacy", "${vars.work}/corpus/dev.spacy"]

  - name: train
    help: Train the encoder and both heads
    script:
      - python -m spacy train "../../configs/${vars.config}.cfg" --output "${vars.work}/training" --paths.train "${vars.work}/corpus/train.spacy" --paths.dev "${vars.work}/corpus/dev.spacy" --gpu-id ${vars.gpu_id}
    deps: ["../../configs/${vars.config}.cfg", "${vars.work}/corpus/train.spacy", "${vars.work}/corpus/dev.spacy"]
    outputs: ["${vars.work}/training/model-best"]

  - name: finish
    help: Quantise to int8 and calibrate the confidences
    script:
      - python -m xlmrsa_spacy finish "${vars.work}/training/model-best" "${vars.work}/corpus/dev.spacy" "${vars.work}/training/final" --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/training/model-best", "${vars.work}/corpus/dev.spacy"]
    outputs: ["${vars.work}/training/final"]

  - name: evaluate
    help: Score the result on the held-out texts, which also chose the checkpoint
    script:
      - python -m xlmrsa_spacy evaluate "${vars.work}/corpus/dev.spacy" --pipeline "${vars.work}/training/final" --output "${vars.work}/metrics/dev.json" --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/training/final", "${vars.work}/corpus/dev.spacy"]
    outputs: ["${vars.work}/metrics/dev.json"]

  - name: package
    help: Make a folder that pip installs
    script:
      - python -m spacy package "${vars.work}/training/final" "${vars.work}/packages" --name ${vars.name} --version ${vars.version} --build none --force
    deps: ["${vars.work}/training/final"]
    outputs: ["${vars.work}/packages/xx_${vars.name}-${vars.version}"]
