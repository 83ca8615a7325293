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
      - name: Label the blind texts
        shell: bash
        run: |
          mkdir output
          evalatin fetch --blind | while read -r text; do
            ./my-tagger < "$text" > "output/${text##*/}"
          done
      - run: evalatin validate output
      - name: Compare with evalatin-scores.json
        shell: bash
        run: evalatin check output --tolerance 0.1 --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
