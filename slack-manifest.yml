# Paste this into "Create New App" > "From a manifest" at https://api.slack.com/apps. See docs/slack.md.
display_information:
  name: Bray
  description: Speaks in the voice of any script, book or chat.
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Bray
    always_online: true
  shortcuts:
    - name: Make a card
      type: message
      callback_id: card
      description: Draw one of Bray's lines as a picture
  slash_commands:
    - command: /bray
      description: Make a voice speak, or give Bray any other command
      usage_hint: speak Donkey
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - chat:write.customize
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - mpim:history
      - mpim:read
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - app_uninstalled
      - channel_deleted
      - channel_left
      - channel_shared
      - channel_unshared
      - group_deleted
      - group_left
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - tokens_revoked
      - user_change
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
