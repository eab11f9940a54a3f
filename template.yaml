AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Konkyo, an auditable answer-and-decision engine

Parameters:
  TimeZone:
    Type: String
    AllowedPattern: "[A-Za-z0-9_+/-]+"
    Description: Whose midnight starts the day on which a document or rule takes effect, such as Asia/Tokyo.
  Models:
    Type: String
    Default: default
    AllowedPattern: "default|none|[A-Z02-7]+"
    Description: default, none (keywords alone), or what `konkyo deploy --config` makes of your own choice.
  Providers:
    Type: String
    Default: none
    AllowedPattern: "none|[A-Z02-7]+"
    Description: none, or what `konkyo deploy --config` makes of the `llm` and `decisions` settings.
  Tools:
    Type: String
    Default: none
    AllowedPattern: "none|[A-Z02-7]+"
    Description: none, or what `konkyo deploy --config` makes of `mcp_servers`, `web_search` and `verbatim`.
  SecretArns:
    Type: String
    Default: none
    Description: The secrets that hold outside services' keys, with commas between. `konkyo deploy --config` sets it.
  AccessSecretArns:
    Type: String
    Default: none
    Description: The secrets for sign-in and Slack, with commas between. `konkyo deploy --config` sets it.
  BedrockArns:
    Type: String
    Default: none
    Description: The Bedrock models that may be called, with commas between. `konkyo deploy --config` sets it.
  ProvisionedConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: Copies of the API, S7 and S8 that are always ready. They are charged for when idle too.
  RequestsPerSecond:
    Type: Number
    Default: 50
    MinValue: 1
    Description: The API answers 429 past this rate.
  WebAdapter:
    Type: String
    Default: 753240598075:layer:LambdaAdapterLayerX86:30
    AllowedPattern: "none|[0-9]{12}:layer:[A-Za-z0-9_-]+:[0-9]+"
    Description: >-
      The end of the ARN of Lambda Web Adapter's layer, which AWS publishes. With none, /api/v1/ask/stream sends its
      events all at once: use that where the region lacks the layer or response streaming.
  CloudFront:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: With false, the API serves the console too. Use that until AWS has verified the account for CloudFront.
  DiskMegabytes:
    Type: Number
    Default: 4096
    MinValue: 1024
    MaxValue: 10240
    Description: The disk of S7 and the worker. The embedders and an index must fit in 60% of it.
  BackupDays:
    Type: Number
    Default: 35
    MinValue: 1
    MaxValue: 35
    Description: How far back the tables can be restored, and so how long a backup keeps erased text.
  SealLockDays:
    Type: Number
    Default: 3650
    MinValue: 1
    Description: How long Object Lock keeps each seal.
  AlarmEmail:
    Type: String
    Default: ""
    Description: Where alarms are sent. Otherwise subscribe to the AlarmTopic output.
  Revision:
    Type: String
    Default: "1"
    Description: >-
      Change it whenever you change another parameter, as SAM publishes no new function version for that.
      `konkyo deploy` does so by itself.

Conditions:
  Provisioned: !Not [!Equals [!Ref ProvisionedConcurrency, "0"]]
  HasSecrets: !Not [!Equals [!Ref SecretArns, none]]
  HasAccessSecrets: !Not [!Equals [!Ref AccessSecretArns, none]]
  HasBedrock: !Not [!Equals [!Ref BedrockArns, none]]
  Streaming: !Not [!Equals [!Ref WebAdapter, none]]
  Fronted: !Equals [!Ref CloudFront, "true"]
  Emailed: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [x86_64]
    CodeUri: functions/
    MemorySize: 1024
    Timeout: 20
    Tracing: Active
    Layers: [!Ref EngineLayer, !Ref BaseLayer]
    LoggingConfig: {LogGroup: !Ref FunctionLogs}
    Environment:
      Variables:
        KONKYO_CHAIN_TABLE: !Ref ChainTable
        KONKYO_PAYLOAD_TABLE: !Ref PayloadTable
        KONKYO_CATALOG_TABLE: !Ref CatalogTable
        KONKYO_DATA_BUCKET: !Ref DataBucket
        KONKYO_SEAL_BUCKET: !Ref SealBucket
        KONKYO_SIGNING_KEY: !Ref SigningKey
        KONKYO_TIME_ZONE: !Ref TimeZone
        KONKYO_MODELS: !Ref Models
        KONKYO_PROVIDERS: !Ref Providers
        KONKYO_TOOLS: !Ref Tools
        POWERTOOLS_LOG_LEVEL: INFO
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName

Resources:
  # Data. Deleting the stack leaves all of it, unless its creation failed. `konkyo deploy` turns the tables' deletion
  # protection on afterwards: here it would keep a failed creation from being rolled back.

  ChainTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: !Ref BackupDays}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: seq, AttributeType: "N"}
        - {AttributeName: by_type, AttributeType: S}
        - {AttributeName: id, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: seq, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: by_type
          KeySchema: [{AttributeName: by_type, KeyType: HASH}, {AttributeName: id, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  PayloadTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: !Ref BackupDays}
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}, {AttributeName: by_caller, AttributeType: S}]
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      GlobalSecondaryIndexes:
        - IndexName: by_caller
          KeySchema: [{AttributeName: by_caller, KeyType: HASH}, {AttributeName: id, KeyType: RANGE}]
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [type, shard, seq]}

  CatalogTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: !Ref BackupDays}
      AttributeDefinitions: [{AttributeName: space, AttributeType: S}, {AttributeName: key, AttributeType: S}]
      KeySchema: [{AttributeName: space, KeyType: HASH}, {AttributeName: key, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}

  DataBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption: {ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Id: leftovers
            Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref BackupDays}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}
          - {Id: runs, Status: Enabled, Prefix: runs/, ExpirationInDays: 1, NoncurrentVersionExpiration: {NoncurrentDays: 1}}
          - {Id: jobs, Status: Enabled, Prefix: jobs/, ExpirationInDays: 2, NoncurrentVersionExpiration: {NoncurrentDays: 1}}

  DataBucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref DataBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt DataBucket.Arn, !Sub "${DataBucket.Arn}/*"]
            Condition: {Bool: {"aws:SecureTransport": "false"}}

  SealBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption: {ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      VersioningConfiguration: {Status: Enabled}
      ObjectLockEnabled: true
      ObjectLockConfiguration:
        ObjectLockEnabled: Enabled
        # Not compliance mode, which nobody can undo, not even for a stack that was only a trial.
        Rule: {DefaultRetention: {Mode: GOVERNANCE, Days: !Ref SealLockDays}}

  SealBucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref SealBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt SealBucket.Arn, !Sub "${SealBucket.Arn}/*"]
            Condition: {Bool: {"aws:SecureTransport": "false"}}
          - Effect: Deny
            Principal: "*"
            Action: [s3:DeleteObject, s3:DeleteObjectVersion, s3:BypassGovernanceRetention]
            Resource: !Sub "${SealBucket.Arn}/*"
          # A lock keeps each version, but would let a newer one hide it.
          - Effect: Deny
            Principal: "*"
            Action: s3:PutObject
            Resource: !Sub "${SealBucket.Arn}/*"
            Condition: {"Null": {"s3:if-none-match": "true"}}

  SigningKey:
    Type: AWS::KMS::Key
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Signs Konkyo's audit checkpoints
      KeySpec: ECC_NIST_EDWARDS25519
      KeyUsage: SIGN_VERIFY
      PendingWindowInDays: 7

  OwnerSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Konkyo's first API key, which has the admin role
      GenerateSecretString:
        PasswordLength: 48
        ExcludePunctuation: true
        # The same again, for emulators. Alone it would be refused, as punctuation would still be required.
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~'

  # Rights. Each function has its own role, made of these. None allows a change to the chain table but an insert.

  # A state that is too large for Step Functions, and a stage's word to a stream that it has run.
  CarryState:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject]
            Resource: !Sub "${DataBucket.Arn}/runs/*"
          # Without it, S3 reports a missing key as a refusal, under any prefix that a stage may read.
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt DataBucket.Arn
          - Effect: Allow
            Action: dynamodb:PutItem
            Resource: !GetAtt CatalogTable.Arn
            Condition: {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": [progress/*]}}

  ReadCatalog:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query]
            Resource: !GetAtt CatalogTable.Arn

  ReadPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: [!Sub "${DataBucket.Arn}/policy/*", !Sub "${DataBucket.Arn}/rules/*"]

  ReadModels:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub "${DataBucket.Arn}/models/*"

  ReadSecrets:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasSecrets
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Split [",", !Ref SecretArns]

  ReadAccessSecrets:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasAccessSecrets
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Split [",", !Ref AccessSecretArns]

  CallBedrock:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasBedrock
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: bedrock:InvokeModel
            Resource: !Split [",", !Ref BedrockArns]

  ReadLog:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
            Resource: [!GetAtt ChainTable.Arn, !GetAtt PayloadTable.Arn]
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub "${DataBucket.Arn}/payloads/*"
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt DataBucket.Arn

  # The deletes are for the blob of an append that lost its race, and for a finished run's state.
  AppendToLog:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:PartiQLInsert
            Resource: [!GetAtt ChainTable.Arn, !GetAtt PayloadTable.Arn]
          - Effect: Allow
            Action: s3:PutObject
            Resource: !Sub "${DataBucket.Arn}/payloads/*"
          - Effect: Allow
            Action: [s3:DeleteObject, s3:DeleteObjectVersion]
            Resource: [!Sub "${DataBucket.Arn}/payloads/*", !Sub "${DataBucket.Arn}/runs/*"]
          - Effect: Allow
            Action: s3:ListBucketVersions
            Resource: !GetAtt DataBucket.Arn

  ReadSeals:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub "${SealBucket.Arn}/*"
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt SealBucket.Arn
          - Effect: Allow
            Action: kms:GetPublicKey
            Resource: !GetAtt SigningKey.Arn

  # What the API's operations do, at once or as jobs: list, verify, publish, erase and order a seal.
  Operate:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:Query
            Resource: [!Sub "${ChainTable.Arn}/index/by_type", !Sub "${PayloadTable.Arn}/index/by_caller"]
          - Effect: Allow
            Action: dynamodb:PartiQLUpdate
            Resource: !GetAtt PayloadTable.Arn
          - Effect: Allow
            Action: [dynamodb:Scan, dynamodb:PutItem, dynamodb:PartiQLInsert, dynamodb:PartiQLUpdate]
            Resource: !GetAtt CatalogTable.Arn
          - Effect: Allow
            Action: dynamodb:DeleteItem
            Resource: !GetAtt CatalogTable.Arn
            Condition: {"ForAllValues:StringEquals": {"dynamodb:LeadingKeys": [unscrubbed]}}
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:AbortMultipartUpload, s3:DeleteObject, s3:DeleteObjectVersion]
            Resource: !Sub "${DataBucket.Arn}/*"
          - Effect: Deny
            Action: [s3:PutObject, s3:DeleteObject, s3:DeleteObjectVersion]
            Resource: !Sub "${DataBucket.Arn}/models/*"
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: !GetAtt SealerFunction.Arn

  # Layers. A function can have five, of 250 MB together. layers/build.py makes them.

  EngineLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64, ContextPath: layers}
    Properties:
      LayerName: !Sub "${AWS::StackName}-engine"
      ContentUri: layers/engine/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete
      PublishLambdaVersion: true

  BaseLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64, ContextPath: layers}
    Properties:
      LayerName: !Sub "${AWS::StackName}-base"
      ContentUri: layers/base/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete
      PublishLambdaVersion: true

  WebLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64, ContextPath: layers}
    Properties:
      LayerName: !Sub "${AWS::StackName}-web"
      ContentUri: layers/web/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete
      PublishLambdaVersion: true

  SearchLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64, ContextPath: layers}
    Properties:
      LayerName: !Sub "${AWS::StackName}-search"
      ContentUri: layers/search/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete
      PublishLambdaVersion: true

  ReadersLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64, ContextPath: layers}
    Properties:
      LayerName: !Sub "${AWS::StackName}-readers"
      ContentUri: layers/readers/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete
      PublishLambdaVersion: true

  OutsideLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64, ContextPath: layers}
    Properties:
      LayerName: !Sub "${AWS::StackName}-outside"
      ContentUri: layers/outside/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete
      PublishLambdaVersion: true

  # The thirteen stages.

  ReceiveFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: receive.handler
      Policies: [!Ref CarryState, !Ref ReadCatalog]

  FreezeFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: freeze.handler
      Policies: [!Ref CarryState, !Ref ReadCatalog]

  TranslateFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: translate.handler
      Policies: [!Ref CarryState, !Ref ReadPolicy, !Ref ReadLog]

  TabooFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: taboo.handler
      Policies: [!Ref CarryState, !Ref ReadPolicy]

  SanityFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: sanity.handler
      Policies: [!Ref CarryState, !Ref ReadPolicy]

  PlanFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: plan.handler
      Policies: [!Ref CarryState, !Ref ReadPolicy]

  InvokeFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: invoke.handler
      # For loading the models when it is warmed. A request stops waiting at its own deadline.
      Timeout: 60
      MemorySize: 2048
      EphemeralStorage: {Size: !Ref DiskMegabytes}
      Layers: [!Ref SearchLayer, !Ref OutsideLayer]
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      Description: !Ref Revision
      VersionDescription: !Ref Revision
      VersionDeletionPolicy: Delete
      ProvisionedConcurrencyConfig:
        !If [Provisioned, {ProvisionedConcurrentExecutions: !Ref ProvisionedConcurrency}, !Ref AWS::NoValue]
      Policies:
        - !Ref CarryState
        - !Ref ReadPolicy
        - !Ref ReadCatalog
        - !Ref ReadModels
        - !If [HasSecrets, !Ref ReadSecrets, !Ref AWS::NoValue]
        - !If [HasBedrock, !Ref CallBedrock, !Ref AWS::NoValue]
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: s3:GetObject
              Resource: !Sub "${DataBucket.Arn}/indexes/*"

  CheckFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: check.handler
      # For loading the models when it is warmed. A request stops waiting at its own deadline.
      Timeout: 60
      # The most that a new account may have. Lambda gives a core for each 1,769 MB.
      MemorySize: 3008
      EphemeralStorage: {Size: 2048}
      Layers: [!Ref SearchLayer, !Ref OutsideLayer]
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      Description: !Ref Revision
      VersionDescription: !Ref Revision
      VersionDeletionPolicy: Delete
      ProvisionedConcurrencyConfig:
        !If [Provisioned, {ProvisionedConcurrentExecutions: !Ref ProvisionedConcurrency}, !Ref AWS::NoValue]
      Policies:
        - !Ref CarryState
        - !Ref ReadPolicy
        - !Ref ReadModels
        - !If [HasSecrets, !Ref ReadSecrets, !Ref AWS::NoValue]
        - !If [HasBedrock, !Ref CallBedrock, !Ref AWS::NoValue]

  MergeFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: merge.handler
      Policies:
        - !Ref CarryState
        - !Ref ReadPolicy
        # For a document that is given whole.
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: s3:GetObject
              Resource: !Sub "${DataBucket.Arn}/knowledge/*"

  DecideFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: decide.handler
      Policies: [!Ref CarryState, !Ref ReadPolicy]

  GenealogyFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: genealogy.handler
      Policies: [!Ref CarryState, !Ref ReadPolicy]

  EmitFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: emit.handler
      Policies: [!Ref CarryState, !Ref ReadPolicy]

  EndFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: end.handler
      Policies:
        - !Ref CarryState
        - !Ref ReadCatalog
        - !Ref ReadLog
        - !Ref AppendToLog
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: [dynamodb:PartiQLInsert, dynamodb:PartiQLUpdate]
              Resource: !GetAtt CatalogTable.Arn
              Condition: {"ForAllValues:StringEquals": {"dynamodb:LeadingKeys": [totals]}}

  Pipeline:
    Type: AWS::Serverless::StateMachine
    Properties:
      Type: EXPRESS
      DefinitionUri: functions/state_machine.asl.json
      DefinitionSubstitutions:
        receive: !GetAtt ReceiveFunction.Arn
        freeze: !GetAtt FreezeFunction.Arn
        translate: !GetAtt TranslateFunction.Arn
        taboo: !GetAtt TabooFunction.Arn
        sanity: !GetAtt SanityFunction.Arn
        plan: !GetAtt PlanFunction.Arn
        invoke: !Ref InvokeFunction.Alias
        check: !Ref CheckFunction.Alias
        merge: !GetAtt MergeFunction.Arn
        decide: !GetAtt DecideFunction.Arn
        genealogy: !GetAtt GenealogyFunction.Arn
        emit: !GetAtt EmitFunction.Arn
        end: !GetAtt EndFunction.Arn
      Tracing: {Enabled: true}
      Logging:
        Level: ERROR
        # The data is the question.
        IncludeExecutionData: false
        Destinations: [CloudWatchLogsLogGroup: {LogGroupArn: !GetAtt PipelineLogs.Arn}]
      Events:
        KeepWarm:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes), Input: '{"warm": true}'}
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt ReceiveFunction.Arn
                - !GetAtt FreezeFunction.Arn
                - !GetAtt TranslateFunction.Arn
                - !GetAtt TabooFunction.Arn
                - !GetAtt SanityFunction.Arn
                - !GetAtt PlanFunction.Arn
                - !Ref InvokeFunction.Alias
                - !Ref CheckFunction.Alias
                - !GetAtt MergeFunction.Arn
                - !GetAtt DecideFunction.Arn
                - !GetAtt GenealogyFunction.Arn
                - !GetAtt EmitFunction.Arn
                - !GetAtt EndFunction.Arn
            # Log delivery cannot be granted for one log group.
            - Effect: Allow
              Action:
                - logs:CreateLogDelivery
                - logs:GetLogDelivery
                - logs:UpdateLogDelivery
                - logs:DeleteLogDelivery
                - logs:ListLogDeliveries
                - logs:PutResourcePolicy
                - logs:DescribeResourcePolicies
                - logs:DescribeLogGroups
              Resource: "*"

  # The API, and the work that outlasts a request.

  ApiFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: api.handler
      # Past the gateway's 29 seconds, so that a run whose caller has gone is still recorded.
      Timeout: 40
      Layers: [!Ref WebLayer, !Ref ReadersLayer]
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      Description: !Ref Revision
      VersionDescription: !Ref Revision
      VersionDeletionPolicy: Delete
      ProvisionedConcurrencyConfig:
        !If [Provisioned, {ProvisionedConcurrentExecutions: !Ref ProvisionedConcurrency}, !Ref AWS::NoValue]
      Environment:
        Variables:
          KONKYO_PIPELINE: !Ref Pipeline
          KONKYO_WORKER_FUNCTION: !Ref WorkerFunction
          KONKYO_SEALER_FUNCTION: !Ref SealerFunction
          KONKYO_OWNER_SECRET: !Ref OwnerSecret
      Events:
        Page: {Type: Api, Properties: {RestApiId: !Ref Gateway, Path: /, Method: get}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Gateway, Path: "/{proxy+}", Method: get}}
        Post: {Type: Api, Properties: {RestApiId: !Ref Gateway, Path: "/{proxy+}", Method: post}}
        # The streaming route makes resources of its parents. These leave no doubt about where its neighbours go.
        Ask: {Type: Api, Properties: {RestApiId: !Ref Gateway, Path: /api/v1/ask, Method: post}}
        GetV1: {Type: Api, Properties: {RestApiId: !Ref Gateway, Path: "/api/v1/{proxy+}", Method: get}}
        PostV1: {Type: Api, Properties: {RestApiId: !Ref Gateway, Path: "/api/v1/{proxy+}", Method: post}}
        KeepWarm: {Type: Schedule, Properties: {Schedule: rate(5 minutes), Input: '{"warm": true}'}}
      Policies:
        - !Ref ReadCatalog
        - !Ref ReadLog
        - !Ref AppendToLog
        - !Ref ReadSeals
        - !Ref Operate
        - !If [HasAccessSecrets, !Ref ReadAccessSecrets, !Ref AWS::NoValue]
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: states:StartSyncExecution
              Resource: !Ref Pipeline
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: !GetAtt WorkerFunction.Arn
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: !GetAtt OwnerSecret.Id

  # It answers Slack in a second run. Among its own policies, this would make the function wait for itself.
  ApiCallsItself:
    Type: AWS::IAM::Policy
    Properties:
      PolicyName: calls-itself
      Roles: [!Ref ApiFunctionRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: [!GetAtt ApiFunction.Arn, !Sub "${ApiFunction.Arn}:*"]

  StreamFunction:
    Type: AWS::Serverless::Function
    Condition: Streaming
    Properties:
      # Never called: the wrapper starts a server in the runtime's place, and the adapter sends it each request.
      Handler: api.handler
      Timeout: 40
      Layers: [!Ref WebLayer, !Ref ReadersLayer, !Sub "arn:${AWS::Partition}:lambda:${AWS::Region}:${WebAdapter}"]
      Environment:
        Variables:
          AWS_LAMBDA_EXEC_WRAPPER: /var/task/stream.sh
          AWS_LWA_INVOKE_MODE: response_stream
          AWS_LWA_PASS_THROUGH_PATH: /warm
          AWS_LWA_PORT: "8080"
          AWS_LWA_READINESS_CHECK_PATH: /healthz
          KONKYO_PIPELINE: !Ref Pipeline
          KONKYO_OWNER_SECRET: !Ref OwnerSecret
          # Only the runtime tells a process which X-Ray trace it is in.
          POWERTOOLS_TRACE_DISABLED: "true"
      Events:
        Ask:
          Type: Api
          Properties:
            {RestApiId: !Ref Gateway, Path: /api/v1/ask/stream, Method: post, ResponseTransferMode: RESPONSE_STREAM}
        KeepWarm: {Type: Schedule, Properties: {Schedule: rate(5 minutes), Input: '{"warm": true}'}}
      Policies:
        - !Ref CarryState
        - !Ref ReadCatalog
        - !Ref ReadPolicy
        - !Ref ReadLog
        - !Ref AppendToLog
        - !If [HasAccessSecrets, !Ref ReadAccessSecrets, !Ref AWS::NoValue]
        - Version: "2012-10-17"
          Statement:
            # It checks a sign-in again with the identity provider.
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:PartiQLInsert, dynamodb:PartiQLUpdate]
              Resource: !GetAtt CatalogTable.Arn
              Condition: {"ForAllValues:StringEquals": {"dynamodb:LeadingKeys": [work/sessions, people]}}
            - Effect: Allow
              Action: states:StartSyncExecution
              Resource: !Ref Pipeline
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: !GetAtt OwnerSecret.Id

  WorkerFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: worker.handler
      MemorySize: 3008
      Timeout: 900
      EphemeralStorage: {Size: !Ref DiskMegabytes}
      Layers: [!Ref SearchLayer, !Ref ReadersLayer, !Ref OutsideLayer]
      Environment: {Variables: {KONKYO_SEALER_FUNCTION: !Ref SealerFunction}}
      Events:
        Upkeep: {Type: Schedule, Properties: {Schedule: rate(1 hour)}}
      Policies:
        - !Ref ReadCatalog
        - !Ref ReadLog
        - !Ref AppendToLog
        - !Ref ReadSeals
        - !Ref Operate
        - !If [HasSecrets, !Ref ReadSecrets, !Ref AWS::NoValue]
        - !If [HasBedrock, !Ref CallBedrock, !Ref AWS::NoValue]

  SealerFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: sealer.handler
      Timeout: 60
      Events:
        Minutely: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}
      Policies:
        - !Ref ReadLog
        - !Ref ReadSeals
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: s3:PutObject
              Resource: !Sub "${SealBucket.Arn}/*"
            - Effect: Allow
              Action: kms:Sign
              Resource: !GetAtt SigningKey.Arn

  VerifierFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: verifier.handler
      Timeout: 900
      Events:
        Hourly: {Type: Schedule, Properties: {Schedule: rate(1 hour)}}
      Policies:
        - !Ref ReadCatalog
        - !Ref ReadLog
        - !Ref ReadSeals
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt CatalogTable.Arn
              Condition: {"ForAllValues:StringEquals": {"dynamodb:LeadingKeys": [audit]}}
            - Effect: Allow
              Action: dynamodb:Scan
              Resource: !GetAtt CatalogTable.Arn
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !Sub "${ChainTable.Arn}/index/by_type"
            - Effect: Allow
              Action: s3:GetObject
              Resource: !Sub "${DataBucket.Arn}/*"

  Gateway:
    Type: AWS::Serverless::Api
    Properties:
      StageName: live
      # Otherwise a change of WebAdapter would leave the stage with the routes that it had.
      AlwaysDeploy: true
      OpenApiVersion: 3.0.1
      EndpointConfiguration: {Type: REGIONAL}
      Name: !Ref AWS::StackName
      TracingEnabled: true
      MethodSettings:
        - ResourcePath: /*
          HttpMethod: "*"
          ThrottlingRateLimit: !Ref RequestsPerSecond
          ThrottlingBurstLimit: !Ref RequestsPerSecond
      # What the gateway says when the function cannot.
      GatewayResponses:
        REQUEST_TOO_LARGE:
          StatusCode: 413
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Content Too Large", "status": 413,
              "detail": "On AWS a request can have 6 MB. Send a larger one in parts, through /api/v1/uploads."}
        THROTTLED:
          StatusCode: 429
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Too Many Requests", "status": 429,
              "detail": "The deployment is over its RequestsPerSecond. Try again."}
        INTEGRATION_TIMEOUT:
          StatusCode: 504
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Gateway Timeout", "status": 504,
              "detail": "The request ran out of time. Send it again with the same Idempotency-Key to learn its outcome."}
        # Such as when Lambda throttles the API function.
        DEFAULT_5XX:
          StatusCode: 503
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Service Unavailable", "status": 503,
              "detail": "The API function was throttled, or stopped. Send the request again with the same Idempotency-Key."}
        # The gateway's name for a method that has no route.
        MISSING_AUTHENTICATION_TOKEN:
          StatusCode: 405
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Method Not Allowed", "status": 405,
              "detail": "Method Not Allowed. /openapi.json lists the routes."}

  # The console. CloudFront forwards the API's paths too, so that both have one origin.

  ConsoleBucket:
    Type: AWS::S3::Bucket
    Condition: Fronted
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption: {ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  ConsoleBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: Fronted
    Properties:
      Bucket: !Ref ConsoleBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt ConsoleBucket.Arn, !Sub "${ConsoleBucket.Arn}/*"]
            Condition: {Bool: {"aws:SecureTransport": "false"}}
          - Effect: Allow
            Principal: {Service: cloudfront.amazonaws.com}
            Action: s3:GetObject
            Resource: !Sub "${ConsoleBucket.Arn}/*"
            Condition:
              StringEquals:
                AWS:SourceArn: !Sub "arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Distribution}"

  ConsoleAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Condition: Fronted
    Properties:
      OriginAccessControlConfig:
        Name: !Sub "${AWS::StackName}-${AWS::Region}"
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  ConsoleHeaders:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Condition: Fronted
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Sub "${AWS::StackName}-${AWS::Region}"
        SecurityHeadersConfig:
          ContentSecurityPolicy:
            ContentSecurityPolicy: "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
            Override: true
          ContentTypeOptions: {Override: true}
          ReferrerPolicy: {ReferrerPolicy: no-referrer, Override: true}
          StrictTransportSecurity: {AccessControlMaxAgeSec: 31536000, Override: true}

  # API Gateway renames the function's own. An MCP client needs one, and then looks under /.well-known/ for the rest.
  ApiHeaders:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Condition: Fronted
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Sub "${AWS::StackName}-${AWS::Region}-api"
        CustomHeadersConfig: {Items: [{Header: WWW-Authenticate, Value: Bearer, Override: false}]}

  Distribution:
    Type: AWS::CloudFront::Distribution
    Condition: Fronted
    Properties:
      DistributionConfig:
        Enabled: true
        HttpVersion: http2and3
        DefaultRootObject: index.html
        # By default these are kept for ten seconds, whatever Cache-Control says, and given to every caller.
        CustomErrorResponses:
          - {ErrorCode: 404, ErrorCachingMinTTL: 0}
          - {ErrorCode: 414, ErrorCachingMinTTL: 0}
          - {ErrorCode: 500, ErrorCachingMinTTL: 0}
          - {ErrorCode: 501, ErrorCachingMinTTL: 0}
          - {ErrorCode: 502, ErrorCachingMinTTL: 0}
          - {ErrorCode: 503, ErrorCachingMinTTL: 0}
          - {ErrorCode: 504, ErrorCachingMinTTL: 0}
        Origins:
          - Id: console
            DomainName: !GetAtt ConsoleBucket.RegionalDomainName
            OriginAccessControlId: !Ref ConsoleAccess
            S3OriginConfig: {OriginAccessIdentity: ""}
          - Id: api
            DomainName: !Sub "${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}"
            OriginPath: /live
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2], OriginReadTimeout: 30}
        # Every path but the console's is the API's, so a new route needs no change here.
        DefaultCacheBehavior:
          TargetOriginId: api
          ViewerProtocolPolicy: https-only
          AllowedMethods: [GET, HEAD, OPTIONS, PUT, POST, PATCH, DELETE]
          CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad  # CachingDisabled
          OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac  # AllViewerExceptHostHeader
          ResponseHeadersPolicyId: !Ref ApiHeaders
        CacheBehaviors:
          - PathPattern: /
            TargetOriginId: console
            ViewerProtocolPolicy: redirect-to-https
            Compress: true
            CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6  # CachingOptimized
            ResponseHeadersPolicyId: !Ref ConsoleHeaders
          - PathPattern: /index.html
            TargetOriginId: console
            ViewerProtocolPolicy: redirect-to-https
            Compress: true
            CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6  # CachingOptimized
            ResponseHeadersPolicyId: !Ref ConsoleHeaders
          - PathPattern: /assets/*
            TargetOriginId: console
            ViewerProtocolPolicy: redirect-to-https
            Compress: true
            CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6  # CachingOptimized
            ResponseHeadersPolicyId: !Ref ConsoleHeaders

  # Logs and alarms.

  FunctionLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 90}

  PipelineLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      # Outside this prefix, each group uses up some of the account's one resource policy.
      LogGroupName: !Sub "/aws/vendedlogs/states/${AWS::StackName}"
      RetentionInDays: 90

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: Emailed
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  ChainBreakAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The audit log failed a check. Run `konkyo audit verify`.
      Namespace: Konkyo
      MetricName: ChainBreaks
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  StaleSealAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A record has waited ten minutes for a seal, or the verifier has not reported.
      Namespace: Konkyo
      MetricName: UnsealedAge
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 7200
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A request failed in a stage, or its run did not end.
      Namespace: Konkyo
      MetricName: Failures
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ModelFaultAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Half or more of the calls to an outside model are failing. Run `konkyo llm check`.
      Namespace: Konkyo
      MetricName: ModelFaults
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Average
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 0.5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  UnqualifiedLlmAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A configured LLM has failed the qualifying exam, or cannot sit it. Run `konkyo llm check`.
      Namespace: Konkyo
      MetricName: UnqualifiedLlms
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 7200
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ApiErrorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API is answering 5xx.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 4
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  LatencyAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: One request in twenty has taken over ten seconds, for a quarter of an hour.
      Namespace: AWS/ApiGateway
      MetricName: Latency
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      ExtendedStatistic: p95
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 10000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ThrottleAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: DynamoDB is throttling appends.
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions: [{Name: TableName, Value: !Ref ChainTable}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  WorkerAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job or the hourly upkeep crashed or ran out of time.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref WorkerFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  Url:
    Description: The console and the API.
    Value: !If
      - Fronted
      - !Sub "https://${Distribution.DomainName}"
      - !Sub "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live"
  GatewayUrl:
    Description: The API without CloudFront.
    Value: !Sub "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live"
  OwnerSecret: {Value: !Ref OwnerSecret}
  AlarmTopic: {Value: !Ref AlarmTopic}
  Pipeline: {Value: !Ref Pipeline}
  ConsoleBucket: {Condition: Fronted, Value: !Ref ConsoleBucket}
  ChainTable: {Value: !Ref ChainTable}
  PayloadTable: {Value: !Ref PayloadTable}
  CatalogTable: {Value: !Ref CatalogTable}
  DataBucket: {Value: !Ref DataBucket}
  SealBucket: {Value: !Ref SealBucket}
  SigningKey: {Value: !Ref SigningKey}
  WorkerFunction: {Value: !Ref WorkerFunction}
  SealerFunction: {Value: !Ref SealerFunction}
