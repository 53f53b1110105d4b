# Paste into "Create New App > From a manifest" at api.slack.com/apps. See docs/slack.md.
display_information:
  name: Meno
  description: Your school's tutor
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Meno
    always_online: true
  shortcuts:
    - name: Correct this answer
      type: message
      callback_id: correct
      description: For teachers. Your answer then holds for the whole class
    - name: This looks wrong
      type: message
      callback_id: wrong
      description: Pass this answer of Meno's to your teacher
  slash_commands:
    - command: /meno
      description: Any of Meno's commands, or a question
      usage_hint: help
      should_escape: false
    - command: /essay
      description: Get feedback on an essay
      usage_hint: your essay
      should_escape: false
    - command: /socratic
      description: Work through a problem, step by step
      usage_hint: the problem
      should_escape: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - im:history
      - im:write
      - mpim:history
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  token_rotation_enabled: false
