# Save as .github/workflows/titlesmith.yml on the default branch, and run it once from the Actions tab.
name: Titlesmith
on:
  issues: { types: [opened, edited] }
  discussion: { types: [created, edited] }
  issue_comment: { types: [created] }
  discussion_comment: { types: [created] }
  schedule: [{ cron: "17 4 * * *" }]
  workflow_dispatch:

permissions: { issues: write, discussions: write, pull-requests: write, contents: read }

jobs:
  titlesmith:
    if: >-
      !github.event.comment || contains(github.event.comment.body, '@titlesmith') ||
      contains(github.event.comment.body, '/title') || contains(github.event.comment.body, '/retitle') ||
      contains(github.event.comment.body, '/similar') || contains(github.event.comment.body, '/summari')
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # A waiting run gives way to a later one of its group, so each command has a group of its own.
    concurrency: titlesmith-${{ github.event.issue.number || github.event.discussion.number }}-${{ github.event.comment.id }}
    steps:
      - uses: OWNER/titlesmith@main # The repository that you have Titlesmith from.
