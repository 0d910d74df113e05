title: Build the bundled pipelines
description: >-
  From the public corpora to the two pipelines in xlmrsa_spacy/weights. After an interruption, run
  it again: finished steps are skipped, and training and teaching go on from where they were.

vars:
  version: 0.2.0
  # The first phases, as files in ../../configs. For a GPU, xlm-roberta-base or xlm-roberta-large can
  # replace `small`: run the workflow one-phase, with small_last set to small-trained.
  large_config: large
  small_config: small
  small_last: small-repeated
  gpu_id: -1
  recipe: corpora
  # The corpora, laid out as in assets.tsv. Those that are missing are downloaded.
  assets: assets
  rated: trianon-hotel/data_trianon_booking.xlsx
  # The Content column is left out: where a guest gave no title, it holds a word for the score.
  rated_columns: --text-column Positive --text-column Negative --rating-column Score --context-column Country --scale 1 10
  # Where corpora, models and packages go.
  work: .

directories: ["${vars.work}/packages"]

workflows:
  all: [assemble, train-large, refine-large, finish-large, teach, train-small, quantise-small, refine-small, adapt-small, categorise-small, repeat-small, finish-small, evaluate, package]
  one-phase: [assemble, train-large, refine-large, finish-large, teach, train-small, finish-small, evaluate, package]

commands:
  - name: assemble
    help: Fetch, verify and convert the corpora. It fails if dev or test text reaches training
    script:
      - python -m xlmrsa_spacy assemble "${vars.recipe}.toml" --assets "${vars.assets}" --output "${vars.work}/corpus" --download
    deps: ["${vars.recipe}.toml", categories.toml, assets.tsv, labels]
    outputs: ["${vars.work}/corpus"]

  - name: train-large
    help: Train the adapter and the heads of `large`
    script:
      - python -m xlmrsa_spacy train "../../configs/${vars.large_config}.cfg" "${vars.work}/training/large-trained" --set "paths.train=${vars.work}/corpus/train" --set "paths.dev=${vars.work}/corpus/dev" --gpu-id ${vars.gpu_id}
    deps: ["../../configs/${vars.large_config}.cfg", "${vars.work}/corpus"]
    outputs: ["${vars.work}/training/large-trained"]

  - name: refine-large
    help: Train it on, with more of the native text
    script:
      - python -m xlmrsa_spacy train ../../configs/large-refined.cfg "${vars.work}/training/large-refined" --set "paths.train=${vars.work}/corpus/train" --set "paths.dev=${vars.work}/corpus/dev" --set "paths.start=${vars.work}/training/large-trained" --gpu-id ${vars.gpu_id}
    deps: [../../configs/large-refined.cfg, "${vars.work}/corpus", "${vars.work}/training/large-trained"]
    outputs: ["${vars.work}/training/large-refined"]

  - name: finish-large
    help: Take the mean of its two phases, calibrate it, and fit its culture-shift head on one hotel's reviews
    script:
      - python -m xlmrsa_spacy average "${vars.work}/training/large-trained" "${vars.work}/training/large-refined" "${vars.work}/training/large-averaged"
      - python -m xlmrsa_spacy finish "${vars.work}/training/large-averaged" "${vars.work}/corpus/dev" "${vars.work}/training/large-calibrated" --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy fit-culture "${vars.assets}/${vars.rated}" "${vars.work}/training/large" ${vars.rated_columns} --pipeline "${vars.work}/training/large-calibrated" --scores "${vars.work}/metrics/culture_shift_large.json" --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/training/large-trained", "${vars.work}/training/large-refined", "${vars.work}/corpus/dev"]
    outputs: ["${vars.work}/training/large"]

  - name: teach
    help: Save the word vectors of the first phase of `large` for a part of the training text
    script:
      - python -m xlmrsa_spacy teach "${vars.work}/corpus/train" "${vars.work}/training/taught" --pipeline "${vars.work}/training/large-trained" --shares taught.toml --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/training/large-trained", "${vars.work}/corpus/train", taught.toml]
    outputs: ["${vars.work}/training/taught"]

  - name: train-small
    help: Train `small` on the labels and on those vectors
    script:
      - python -m xlmrsa_spacy train "../../configs/${vars.small_config}.cfg" "${vars.work}/training/small-trained" --set "paths.train=${vars.work}/corpus/train" --set "paths.dev=${vars.work}/corpus/dev" --set "paths.taught=${vars.work}/training/taught" --gpu-id ${vars.gpu_id}
    deps: ["../../configs/${vars.small_config}.cfg", "${vars.work}/corpus", "${vars.work}/training/taught"]
    outputs: ["${vars.work}/training/small-trained"]

  - name: quantise-small
    help: Put that first phase in int8, in which it reads fast enough to be a teacher
    script:
      - python -m xlmrsa_spacy finish "${vars.work}/training/small-trained" "${vars.work}/corpus/dev" "${vars.work}/training/small-first" --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/training/small-trained", "${vars.work}/corpus/dev"]
    outputs: ["${vars.work}/training/small-first"]

  - name: refine-small
    help: Train it on in its weakest languages, with its first phase as the teacher of the rest, and take the mean of the two
    script:
      - python -m xlmrsa_spacy teach "${vars.work}/corpus/train" "${vars.work}/training/kept" --pipeline "${vars.work}/training/small-first" --shares kept.toml --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy train ../../configs/small-refined.cfg "${vars.work}/training/small-refined" --set "paths.train=${vars.work}/corpus/train" --set "paths.dev=${vars.work}/corpus/dev" --set "paths.taught=${vars.work}/training/kept" --set "paths.start=${vars.work}/training/small-first" --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy average "${vars.work}/training/small-first" "${vars.work}/training/small-refined" "${vars.work}/training/small-averaged"
    deps: [../../configs/small-refined.cfg, kept.toml, "${vars.work}/corpus", "${vars.work}/training/small-first"]
    outputs: ["${vars.work}/training/small-averaged"]

  - name: adapt-small
    help: Train it on native and model-labelled reviews of many trades, in context and with topics
    script:
      - python -m xlmrsa_spacy finish "${vars.work}/training/small-averaged" "${vars.work}/corpus/dev" "${vars.work}/training/small-second" --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy teach "${vars.work}/corpus/train" "${vars.work}/training/restaurants" --pipeline "${vars.work}/training/small-second" --shares restaurants.toml --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy train ../../configs/small-native.cfg "${vars.work}/training/small-native" --set "paths.train=${vars.work}/corpus/train" --set "paths.dev=${vars.work}/corpus/dev" --set "paths.taught=${vars.work}/training/restaurants" --set "paths.start=${vars.work}/training/small-second" --gpu-id ${vars.gpu_id}
    deps: [../../configs/small-native.cfg, restaurants.toml, "${vars.work}/corpus", "${vars.work}/training/small-averaged"]
    outputs: ["${vars.work}/training/small-native"]

  - name: categorise-small
    help: Train it on, with more weight on categories and topics
    script:
      - python -m xlmrsa_spacy finish "${vars.work}/training/small-native" "${vars.work}/corpus/dev" "${vars.work}/training/small-third" --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy teach "${vars.work}/corpus/train" "${vars.work}/training/restaurants-again" --pipeline "${vars.work}/training/small-third" --shares restaurants.toml --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy train ../../configs/small-categories.cfg "${vars.work}/training/small-categories" --set "paths.train=${vars.work}/corpus/train" --set "paths.dev=${vars.work}/corpus/dev" --set "paths.taught=${vars.work}/training/restaurants-again" --set "paths.start=${vars.work}/training/small-third" --gpu-id ${vars.gpu_id}
    deps: [../../configs/small-categories.cfg, restaurants.toml, "${vars.work}/corpus", "${vars.work}/training/small-native"]
    outputs: ["${vars.work}/training/small-categories"]

  - name: repeat-small
    help: Repeat that phase, with the same teacher
    script:
      - python -m xlmrsa_spacy train ../../configs/small-categories.cfg "${vars.work}/training/small-repeated" --set "paths.train=${vars.work}/corpus/train" --set "paths.dev=${vars.work}/corpus/dev" --set "paths.taught=${vars.work}/training/restaurants-again" --set "paths.start=${vars.work}/training/small-categories" --gpu-id ${vars.gpu_id}
    deps: [../../configs/small-categories.cfg, "${vars.work}/corpus", "${vars.work}/training/small-categories"]
    outputs: ["${vars.work}/training/small-repeated"]

  - name: finish-small
    help: Quantise it to int8, calibrate it, and fit its culture-shift head
    script:
      - python -m xlmrsa_spacy finish "${vars.work}/training/${vars.small_last}" "${vars.work}/corpus/dev" "${vars.work}/training/small-calibrated" --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy fit-culture "${vars.assets}/${vars.rated}" "${vars.work}/training/small" ${vars.rated_columns} --pipeline "${vars.work}/training/small-calibrated" --scores "${vars.work}/metrics/culture_shift.json" --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/corpus/dev", "${vars.work}/training/${vars.small_last}"]
    outputs: ["${vars.work}/training/small"]

  - name: evaluate
    help: Score both on the test sets
    script:
      - python -m xlmrsa_spacy evaluate "${vars.work}/corpus/test" --pipeline "${vars.work}/training/small" --by source --output "${vars.work}/metrics/small.json" --gpu-id ${vars.gpu_id}
      - python -m xlmrsa_spacy evaluate "${vars.work}/corpus/test" --pipeline "${vars.work}/training/large" --by source --output "${vars.work}/metrics/large.json" --gpu-id ${vars.gpu_id}
    deps: ["${vars.work}/training/small", "${vars.work}/training/large", "${vars.work}/corpus/test"]
    outputs: ["${vars.work}/metrics/small.json", "${vars.work}/metrics/large.json"]

  - name: package
    help: Make a folder from which pip installs `small` alone
    script:
      - python -m spacy package "${vars.work}/training/small" "${vars.work}/packages" --name small --version ${vars.version} --build none --force
    deps: ["${vars.work}/training/small"]
    outputs: ["${vars.work}/packages/xx_small-${vars.version}"]
