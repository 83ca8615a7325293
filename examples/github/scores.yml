# Copy to .github/workflows/, and fill in evalatin's URL below.
name: Scores
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # Written here, since a pull request from a fork gets neither variables nor secrets.
      EVALATIN_REPOSITORY: ""
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/evalatin/data
          key: evalatin-data
      - run: cargo install --locked --git "${EVALATIN_REPOSITORY:?fill it in at the top of this workflow}" evalatin
      # The test set stays unseen. Train on the files of `evalatin fetch --split validation --training`.
      - name: Label the validation split
        shell: bash
        run: |
          mkdir output
          blind=$(evalatin fetch --split validation --blind)
          ./my-tagger < "$blind" > output/validation.conllu
      - run: evalatin validate output --split validation
      - name: Compare with evalatin-scores.json
        shell: bash
        run: evalatin check output --split validation --tolerance 0.1 --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
