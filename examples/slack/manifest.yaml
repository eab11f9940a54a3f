# Replace konkyo.example.com, in both places, with your server's or deployment's address. See docs/guides/slack.md.
display_information:
  name: Konkyo
  description: Answers from your organisation's own documents, with the grounds on record
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Konkyo
    always_online: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - im:history
      - chat:write
      # To tell guests from members, and to match an account with its owner.
      - users:read
      - users:read.email
      # To tell whether another organisation is present.
      - channels:read
      - groups:read
      - im:read
      - mpim:read
settings:
  event_subscriptions:
    request_url: https://konkyo.example.com/slack/events
    bot_events: [app_mention, message.im]
  interactivity:
    is_enabled: true
    request_url: https://konkyo.example.com/slack/events
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
