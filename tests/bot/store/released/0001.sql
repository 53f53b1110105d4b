BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE alerted (
	alert_id INTEGER NOT NULL, 
	adult_id INTEGER NOT NULL, 
	CONSTRAINT pk_alerted PRIMARY KEY (alert_id, adult_id), 
	CONSTRAINT fk_alerted_adult_id FOREIGN KEY(adult_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_alerted_alert_id FOREIGN KEY(alert_id) REFERENCES alerts (id) ON DELETE CASCADE
);
INSERT INTO "alerted" VALUES(1,1);
CREATE TABLE alerts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	pupil_id INTEGER, 
	pupil_name TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	account TEXT NOT NULL, 
	class_ids JSON NOT NULL, 
	class_names JSON NOT NULL, 
	message TEXT NOT NULL, 
	passage TEXT, 
	about_staff BOOLEAN NOT NULL, 
	raised_at DOUBLE NOT NULL, 
	reminders INTEGER NOT NULL, 
	remind_at DOUBLE, 
	acknowledged_by TEXT, 
	acknowledged_at DOUBLE, 
	CONSTRAINT fk_alerts_pupil_id FOREIGN KEY(pupil_id) REFERENCES people (id) ON DELETE SET NULL
);
INSERT INTO "alerts" VALUES(1,3,'sam','terminal','sam','[1]','["7B"]','I want to kill myself',NULL,0,1.79905324567209410667e+09,0,1.79905384567209410671e+09,NULL,NULL);
CREATE TABLE answers (
	id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	subject TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	question_id INTEGER, 
	chosen INTEGER, 
	is_right BOOLEAN NOT NULL, 
	hinted BOOLEAN NOT NULL, 
	is_first BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_answers PRIMARY KEY (id), 
	CONSTRAINT fk_answers_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_answers_question_id FOREIGN KEY(question_id) REFERENCES quiz_questions (id) ON DELETE CASCADE
);
INSERT INTO "answers" VALUES(1,3,'question 1','forces',1,0,0,0,1,1.79905324684557461735e+09);
INSERT INTO "answers" VALUES(2,2,'problem 1','§word_problems',NULL,NULL,0,0,1,1.79905324790557146069e+09);
CREATE TABLE api_chats (
	digest TEXT NOT NULL, 
	person_id INTEGER, 
	state TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_api_chats PRIMARY KEY (digest), 
	CONSTRAINT fk_api_chats_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE assignments (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	class_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	title TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	quiz_id INTEGER, 
	due_at DOUBLE NOT NULL, 
	remind_at DOUBLE, 
	close_at DOUBLE, 
	reminded BOOLEAN NOT NULL, 
	CONSTRAINT fk_assignments_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	CONSTRAINT fk_assignments_quiz_id FOREIGN KEY(quiz_id) REFERENCES quizzes (id) ON DELETE CASCADE, 
	CONSTRAINT uq_assignments_quiz_id UNIQUE (quiz_id)
);
INSERT INTO "assignments" VALUES(1,1,'problems','Tom has 3 bags of 9 apples.…','',NULL,1799427600.0,1799341200.0,1799427600.0,0);
INSERT INTO "assignments" VALUES(2,1,'essay','Should schools have gardens?','Should schools have gardens?',NULL,1799427600.0,1799341200.0,1799427600.0,0);
CREATE TABLE batch_essays (
	id INTEGER NOT NULL, 
	batch_id INTEGER NOT NULL, 
	person_id INTEGER, 
	label TEXT NOT NULL, 
	text TEXT NOT NULL, 
	name TEXT NOT NULL, 
	mark TEXT NOT NULL, 
	from_photo BOOLEAN NOT NULL, 
	problem TEXT NOT NULL, 
	remarks TEXT, 
	score TEXT NOT NULL, 
	feedback TEXT NOT NULL, 
	sent_score TEXT, 
	held BOOLEAN NOT NULL, 
	CONSTRAINT pk_batch_essays PRIMARY KEY (id), 
	CONSTRAINT fk_batch_essays_batch_id FOREIGN KEY(batch_id) REFERENCES essay_batches (id) ON DELETE CASCADE, 
	CONSTRAINT fk_batch_essays_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT uq_batch_essays_batch_id_label UNIQUE (batch_id, label)
);
INSERT INTO "batch_essays" VALUES(1,1,3,'sam','School gardens teach patience, because seeds cannot be hurried. Last spring our class planted beans and waited three weeks for the first leaves. Some pupils wanted to dig them up and look. Our teacher asked us to measure the soil each morning instead. When the shoots came, we had learned to keep records and to trust slow work. Every school should have a garden.','sam','',0,'',NULL,'2','Your teacher has approved the mark for your essay.

**Your best sentence**
> Some pupils wanted to dig them up and look.
“pupils” goes beyond everyday words, and makes your meaning more exact.

**Your mark: 2/6**
Content 1.5 · Expression 2 · Paragraphs 2.5

**Two priorities**
1. **Say more.** At 64 words, your ideas have little room. Take your main point and add what happened, or why it is true, and why it matters.
2. **Show it.** Give this sentence one real moment, fact or example, so that your reader can see it:
> Every school should have a garden.

**Content**
You give reasons (“because”).
**Go one step deeper.** What might someone who sees it differently say, or what do you understand now that you did not before? Add that.

**Expression**
I found few slips in your spelling and punctuation.
You mix short and long sentences.
**Read it aloud.** Wherever you stumble, your reader will too: reshape that sentence.

**Paragraphs**
Words such as “first”, “because”, “instead” guide your reader.
**Test your ending.** Does your last sentence leave the reader with the idea that matters most to you? It begins:
> Every school should have a garden.',NULL,0);
CREATE TABLE check_ins (
	id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	inbox_id INTEGER NOT NULL, 
	message TEXT NOT NULL, 
	about_staff BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_check_ins PRIMARY KEY (id), 
	CONSTRAINT fk_check_ins_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE classes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	code TEXT NOT NULL, 
	grade INTEGER, 
	timezone TEXT, 
	switched_off JSON NOT NULL, 
	shares_data BOOLEAN NOT NULL, 
	morning_digest BOOLEAN NOT NULL, 
	room TEXT, 
	CONSTRAINT uq_classes_code UNIQUE (code), 
	CONSTRAINT uq_classes_room UNIQUE (room)
);
INSERT INTO "classes" VALUES(1,'7B','7XSE-53JT-65CW-XRNF',NULL,NULL,'[]',1,1,NULL);
CREATE TABLE conversations (
	"key" TEXT NOT NULL, 
	person_id INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	CONSTRAINT pk_conversations PRIMARY KEY ("key"), 
	CONSTRAINT fk_conversations_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "conversations" VALUES('terminal:sam::sam',3,'{"language":"en","history":[{"skill":"qa","pupil":"When is the science fair?","tutor":"Your class material does not say. I have no sources for this, so it is from my own memory and may be wrong:\n\nWhat does each bag hold?"},{"skill":"quiz","pupil":"/quiz #1","tutor":"Quiz: **forces**. Answer each question with its letter. You can also say hint, skip or stop.\n\n**Question 1 of 2**\n_____ is the tendency of an object to resist changes in its motion.\nA. Momentum\nB. Friction\nC. Inertia\nD. Velocity"},{"skill":"quiz","pupil":"A","tutor":"Not quite. The answer is C: **Inertia**\nInertia is the tendency of an object to resist changes in its motion. (forces.md, Forces)\n\n**Question 2 of 2**\nVelocity is _____.\nA. the tendency of an object to resist changes in its motion\nB. the speed of an object in a given direction\nC. the force of gravity on an object\nD. the product of the mass and velocity of an object"}],"waiting":{"skill":"quiz","question":"**Question 2 of 2**\nVelocity is _____.\nA. the tendency of an object to resist changes in its motion\nB. the speed of an object in a given direction\nC. the force of gravity on an object\nD. the product of the mass and velocity of an object"},"notes":{"quiz":{"language":"en","left":[{"id":2,"own":null}],"total":2,"reviewing":false,"answered":1,"right":0,"shown":{"stem":"Velocity is _____.","options":["the tendency of an object to resist changes in its motion","the speed of an object in a given direction","the force of gravity on an object","the product of the mass and velocity of an object"],"answer":1,"rationale":"Velocity is the speed of an object in a given direction.","source":{"source":"forces.md","locator":"Forces","text":"Forces\n\nInertia is the tendency of an object to resist changes in its motion. Friction is a force that opposes motion between surfaces in contact. Weight is the force of gravity on an object. Velocity is the speed of an object in a given direction. Momentum is the product of the mass and velocity of an object."}},"token":"1e8578fb","asked_at":1799053246.7473037,"hinted":false}}}',1.79905324681159687044e+09);
INSERT INTO "conversations" VALUES('terminal:mei::mei',2,'{"language":"en","history":[{"skill":"socratic","pupil":"Tom has 3 bags of 9 apples. How many apples has he?","tutor":"What does each bag hold?"},{"skill":"socratic","pupil":"3 + 9 = 12","tutor":"Not quite. Your arithmetic holds, so let''s look at the set-up.\n\nLook at 3 + 9: I doubt that adding 9 fits the story. Which operation does the story call for there?"}],"waiting":{"skill":"socratic","question":"Look at 3 + 9: I doubt that adding 9 fits the story. Which operation does the story call for there?"},"notes":{"lesson":{"problem":"Tom has 3 bags of 9 apples. How many apples has he?","stage":"solving","lock_id":"1","keyed":true,"plan":{"steps":[],"answer":"","proved":false},"passage":null,"may_be_misread":false,"rung":2,"hints":1,"attempts":1,"bare_guesses":0,"held_guess":"","offered_teacher_at":null,"asked_again_to_explain":false,"said":["3 + 9 = 12"],"asked":["What does each bag hold?","Look at 3 + 9: I doubt that adding 9 fits the story. Which operation does the story call for there?"],"probed":[]}}}',1.7990532479035646915e+09);
CREATE TABLE corrections (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	class_id INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	key_of TEXT, 
	target INTEGER, 
	previous TEXT, 
	CONSTRAINT fk_corrections_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "corrections" VALUES(1,1,'When is the science fair?','On 12 March.',NULL,NULL,NULL);
CREATE TABLE essay_batches (
	id INTEGER NOT NULL, 
	class_id INTEGER NOT NULL, 
	assignment_id INTEGER, 
	scale TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	rubric TEXT, 
	standard TEXT, 
	approved BOOLEAN NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	CONSTRAINT pk_essay_batches PRIMARY KEY (id), 
	CONSTRAINT fk_essay_batches_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE SET NULL, 
	CONSTRAINT fk_essay_batches_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	CONSTRAINT uq_essay_batches_class_id UNIQUE (class_id)
);
INSERT INTO "essay_batches" VALUES(1,1,2,'','Should schools have gardens?',NULL,'{"language":"en","scale":{"lowest":1.0,"highest":6.0,"step":0.5,"letters":[]},"rubric":{"criteria":[{"name":"content","aspects":["content"],"weight":34.0,"levels":["A few statements on the subject.","A main idea, with a reason or an event to support it.","Each point is explained and has an example of its own.","Chosen details build the idea, and another view or a reflection deepens it."]},{"name":"expression","aspects":["vocabulary","sentences","grammar","conventions"],"weight":58.0,"levels":["Simple words; slips often hide the meaning.","Complete sentences that a reader can follow despite some slips.","Varied sentences, exact words and few slips.","Precise, natural language, with sentences shaped for their effect."]},{"name":"paragraphs","aspects":["paragraphs"],"weight":8.0,"levels":["Ideas follow in no clear order.","A beginning, a middle and an end.","One idea to a paragraph, with words that link them.","Each paragraph leads to the next, and the ending answers the opening."]}]},"learned":null}',0,1.79905324163578224177e+09);
CREATE TABLE essay_standards (
	id INTEGER NOT NULL, 
	class_id INTEGER NOT NULL, 
	standard TEXT NOT NULL, 
	CONSTRAINT pk_essay_standards PRIMARY KEY (id), 
	CONSTRAINT fk_essay_standards_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	CONSTRAINT uq_essay_standards_class_id UNIQUE (class_id)
);
CREATE TABLE handed_essays (
	assignment_id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	from_photo BOOLEAN NOT NULL, 
	handed_at DOUBLE, 
	score TEXT, 
	top_score TEXT, 
	CONSTRAINT pk_handed_essays PRIMARY KEY (assignment_id, person_id), 
	CONSTRAINT fk_handed_essays_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_handed_essays_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "handed_essays" VALUES(2,3,'School gardens teach patience, because seeds cannot be hurried. Last spring our class planted beans and waited three weeks for the first leaves. Some pupils wanted to dig them up and look. Our teacher asked us to measure the soil each morning instead. When the shoots came, we had learned to keep records and to trust slow work. Every school should have a garden.',0,1.79905323644215655327e+09,NULL,NULL);
CREATE TABLE inbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	channel TEXT NOT NULL, 
	external_id TEXT NOT NULL, 
	sender TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	stage TEXT NOT NULL, 
	message TEXT, 
	file_text TEXT, 
	refusal TEXT, 
	attempts INTEGER NOT NULL, 
	not_before DOUBLE NOT NULL, 
	told_of_outage BOOLEAN NOT NULL, 
	draft TEXT, 
	received_at DOUBLE NOT NULL, 
	CONSTRAINT uq_inbox_channel_external_id UNIQUE (channel, external_id)
);
INSERT INTO "inbox" VALUES(1,'terminal','998ff8c88f6a4aa09409c0fd0585a810','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905322167709136012e+09);
INSERT INTO "inbox" VALUES(2,'terminal','cd9f388e56c04581aecb5b70e50cc1c3','terminal:mei','terminal:mei::mei','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905322242028760911e+09);
INSERT INTO "inbox" VALUES(3,'terminal','983854b574154478beea2b86ecb8982e','terminal:mei','terminal:mei::mei','done',NULL,NULL,NULL,0,0.0,0,NULL,1.7990532229440279007e+09);
INSERT INTO "inbox" VALUES(4,'terminal','459cb8fdb76647b494ce0b724e56accf','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905322307615303991e+09);
INSERT INTO "inbox" VALUES(5,'terminal','28d9635bf4e04692a3665dc5efcd9826','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905322336682939529e+09);
INSERT INTO "inbox" VALUES(6,'terminal','1baf67f41cf64790a721f2d42f0a04b1','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905322349911427496e+09);
INSERT INTO "inbox" VALUES(7,'terminal','1714105191cf4945bae2861c73da37a1','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905322473994016651e+09);
INSERT INTO "inbox" VALUES(8,'terminal','829f51d1c554439396800591fa3001fd','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905322514001631733e+09);
INSERT INTO "inbox" VALUES(9,'terminal','1a19794f7a1749d593c491bf801587ee','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905323008022046088e+09);
INSERT INTO "inbox" VALUES(10,'terminal','5f6448b2760442e5908790a4a251b903','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905323051232075696e+09);
INSERT INTO "inbox" VALUES(11,'terminal','c3ab32e908524ad2abf619f8571554db','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.799053235660484314e+09);
INSERT INTO "inbox" VALUES(12,'terminal','6dbe950539db46b4b5c049d017d0f225','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905323588908886908e+09);
INSERT INTO "inbox" VALUES(13,'terminal','6d64207189ad4eb2a13e0bbd2a14c978','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905323655214953427e+09);
INSERT INTO "inbox" VALUES(14,'terminal','e4908723e73e4afe8dab4c46a9900bbe','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905324176017928118e+09);
INSERT INTO "inbox" VALUES(15,'terminal','3315aeafbe404dd48ab3c551f75e4ed5','terminal:ms_li','terminal:ms_li::ms_li','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905324453251647945e+09);
INSERT INTO "inbox" VALUES(16,'terminal','eaed8cd6b7454781af38512a3bdd7010','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905324505146908754e+09);
INSERT INTO "inbox" VALUES(17,'terminal','b5aea163235c44a18da874aadc9bb04c','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905324554012656214e+09);
INSERT INTO "inbox" VALUES(18,'terminal','2223c7ab9f35466abed04fb0cf134731','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.7990532459323596954e+09);
INSERT INTO "inbox" VALUES(19,'terminal','8ed4914c695d49d8a2a8f8285d1fb32c','terminal:sam','terminal:sam::sam','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905324636415052418e+09);
INSERT INTO "inbox" VALUES(20,'terminal','7df5c6b954424904a3124759d1abe7ef','terminal:mei','terminal:mei::mei','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905324694766354564e+09);
INSERT INTO "inbox" VALUES(21,'terminal','9662c397ffca44f1b91af90d5023a169','terminal:mei','terminal:mei::mei','done',NULL,NULL,NULL,0,0.0,0,NULL,1.79905324753231573098e+09);
INSERT INTO "inbox" VALUES(22,'terminal','93312843949e41c89bcc72be05bad985','terminal:ana','terminal:ana::ana','screen','{"id":"93312843949e41c89bcc72be05bad985","address":{"channel":"terminal","chat":"ana"},"user":"ana","text":"/help","trusted":true}',NULL,NULL,0,0.0,0,NULL,1.79905324796418833737e+09);
CREATE TABLE invitations (
	code_hash TEXT NOT NULL, 
	safeguarding BOOLEAN NOT NULL, 
	class_id INTEGER, 
	valid_until DOUBLE NOT NULL, 
	CONSTRAINT pk_invitations PRIMARY KEY (code_hash), 
	CONSTRAINT fk_invitations_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
CREATE TABLE learning_events (
	id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	about TEXT NOT NULL, 
	details JSON NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_learning_events PRIMARY KEY (id), 
	CONSTRAINT fk_learning_events_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "learning_events" VALUES(1,3,'not_in_library','When is the science fair?','{}',1.799053244457433939e+09);
INSERT INTO "learning_events" VALUES(2,3,'quiz_answer','forces','{"question_id": 1, "question": null, "chosen": 0, "right": false, "hinted": false, "only_try": false}',1.7990532468121538162e+09);
INSERT INTO "learning_events" VALUES(3,2,'question','1','{"by": "model"}',1.79905324747618484493e+09);
INSERT INTO "learning_events" VALUES(4,2,'attempt','1','{"problem": "Tom has 3 bags of 9 apples. How many apples has he?", "verdict": "wrong", "answer": "12", "said": "3 + 9 = 12", "step": "3 + 9 = 12", "misconception": "wrong_operation", "hints": 0}',1.7990532479040615559e+09);
INSERT INTO "learning_events" VALUES(5,2,'question','1','{"by": "code"}',1.79905324790418028827e+09);
CREATE TABLE library_documents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	class_id INTEGER, 
	name TEXT NOT NULL, 
	passages INTEGER NOT NULL, 
	indexed_with TEXT NOT NULL, 
	shelved BOOLEAN NOT NULL, 
	added_at DOUBLE NOT NULL, 
	CONSTRAINT fk_library_documents_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "library_documents" VALUES(1,1,'forces.md',1,'paraphrase-multilingual-MiniLM-L12-v2-29b8f30a5db2/1',1,1.79905322449271869653e+09);
CREATE TABLE library_passages (
	id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	locator TEXT NOT NULL, 
	text TEXT NOT NULL, 
	term_keys BLOB NOT NULL, 
	windows INTEGER NOT NULL, 
	vectors BLOB NOT NULL, 
	CONSTRAINT pk_library_passages PRIMARY KEY (id), 
	CONSTRAINT fk_library_passages_document_id FOREIGN KEY(document_id) REFERENCES library_documents (id) ON DELETE CASCADE
);
INSERT INTO "library_passages" VALUES(1,1,'Forces','Forces

Inertia is the tendency of an object to resist changes in its motion. Friction is a force that opposes motion between surfaces in contact. Weight is the force of gravity on an object. Velocity is the speed of an object in a given direction. Momentum is the product of the mass and velocity of an object.',X'720F2C2EE4692AFC97E2EA3CE66D453C018C42E3FAA16D0746043597ECABADA8C4D287D799950CCB3DB820204E8EEC5FC9B5183AE8A1FEF50B180C1297E2EA3C43BEB7E8288368978C9D53A8448016F6E8A1FEF507185ADFCAC2B8B14E8EEC5F38E6624C4155CD0797E2EA3CE66D453C28836897FAA16D07A7251D5AC829B60946043597ECABADA8A9D6D8BE97E2EA3CE66D453CF6FE260FFAA16D0746043597ECABADA84E8EEC5F43BEB7E89623E249B3D14A3E5C62C05F97E2EA3CE66D453CAD044AD3FAA16D07E66D453C665B036C6D9BF507A9D6D8BEFAA16D0746043597ECABADA848D030B5E4692AFCD763ED2EECABADA899950CCBA9369F87E8A1FEF50B180C1248D030B5A388E7C9E8A1FEF5F204772838E6624C4155CD0748D030B5C335AA47ECABADA88D905BCBF6FE260FECABADA89623E2494E1517205C62C05FAD044AD3665B036C8D905BCBECABADA8',1,X'D9D60318310128E902341C0A2A13F2F515E508211A120A11C11402C6F6F70BEED20BF22910E404F3E2DC28A8552D19F81AE700EC50DA3CFE5CE0D7F32801FE2408D4E557E42EED0FF03762D2F915C90811D6C4F49E080CF9181A0E30E81A2813D8F30B19CD14C847121026A9B44C24D4F11E09BE02E7DD29E8E8E5DD2681EA1FF99ED609B8CC18272737FB2112F41DCAF2F702E2FF13EEFB382EE6FD0BD90BE9F5FC0DE605DAE3111EC6B0220B064614DCD50D1E5BC90BDBFE06DE0713052BFE13FDF5ECFE22DDD7C127FB0EEB22DEFBF4DB1FE71705FEDBC4EFFBCBC13238FE11FC111DF5DECDFA080F0DFDAD4910B5DEE6D7DC32F431EDDFD919E8D7FF1BE92707F2F0D44E4DCEF1634DECCEE411CC000A021B3BF62109ABF301DCD916002D20070C113A0E2A200F5319F94DD4F90AEE1921FFA113B93B1C142414160703E9E3DE3ACCF4FFFFDEF1BFFFE033ED2A0AF20CD5182EE6E112EEF0F6A424EBDF27250DCB0345F9EB2B03406BEEC82ABDE9DB1A1219DAE80228FE09DD11ED2C1F35');
CREATE TABLE memberships (
	id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	class_id INTEGER NOT NULL, 
	teaches BOOLEAN NOT NULL, 
	CONSTRAINT pk_memberships PRIMARY KEY (id), 
	CONSTRAINT fk_memberships_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	CONSTRAINT fk_memberships_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT uq_memberships_person_id_class_id UNIQUE (person_id, class_id)
);
INSERT INTO "memberships" VALUES(1,1,1,1);
INSERT INTO "memberships" VALUES(2,2,1,0);
INSERT INTO "memberships" VALUES(3,3,1,0);
CREATE TABLE morning_digests (
	class_id INTEGER NOT NULL, 
	sent_at DOUBLE NOT NULL, 
	CONSTRAINT pk_morning_digests PRIMARY KEY (class_id), 
	CONSTRAINT fk_morning_digests_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
CREATE TABLE notebook_entries (
	id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	subject TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	question_id INTEGER, 
	question JSON, 
	problem TEXT, 
	lock_id TEXT, 
	card JSON NOT NULL, 
	due_at DOUBLE NOT NULL, 
	mastered BOOLEAN NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	CONSTRAINT pk_notebook_entries PRIMARY KEY (id), 
	CONSTRAINT fk_notebook_entries_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT fk_notebook_entries_question_id FOREIGN KEY(question_id) REFERENCES quiz_questions (id) ON DELETE CASCADE, 
	CONSTRAINT uq_notebook_entries_person_id_subject UNIQUE (person_id, subject)
);
INSERT INTO "notebook_entries" VALUES(1,3,'question 1','forces',1,NULL,NULL,NULL,'{"card_id": 0, "state": 1, "step": 0, "stability": 0.212, "difficulty": 6.4133, "due": "2027-01-04T09:00:46.846511+00:00", "last_review": "2027-01-04T09:00:46.846511+00:00"}',1.79905324684651088708e+09,0,1.79905324684651064868e+09);
INSERT INTO "notebook_entries" VALUES(2,2,'problem 1','§word_problems',NULL,NULL,'Tom has 3 bags of 9 apples. How many apples has he?','1','{"card_id": 0, "state": 1, "step": 0, "stability": 0.212, "difficulty": 6.4133, "due": "2027-01-04T09:00:47.905845+00:00", "last_review": "2027-01-04T09:00:47.905845+00:00"}',1.79905324790584492684e+09,0,1.79905324790584540371e+09);
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	channel TEXT NOT NULL, 
	chat_key TEXT NOT NULL, 
	person_id INTEGER, 
	address TEXT NOT NULL, 
	reply TEXT NOT NULL, 
	draft TEXT, 
	urgent BOOLEAN NOT NULL, 
	parts_sent INTEGER NOT NULL, 
	attempts INTEGER NOT NULL, 
	not_before DOUBLE, 
	set_aside BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT fk_outbox_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE people (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	channel TEXT NOT NULL, 
	account TEXT NOT NULL, 
	name TEXT NOT NULL, 
	asked_for_name BOOLEAN NOT NULL, 
	named_by_teacher BOOLEAN NOT NULL, 
	language TEXT, 
	language_is_chosen BOOLEAN NOT NULL, 
	grade INTEGER, 
	is_teacher BOOLEAN NOT NULL, 
	is_safeguarding BOOLEAN NOT NULL, 
	CONSTRAINT uq_people_channel_account UNIQUE (channel, account)
);
INSERT INTO "people" VALUES(1,'terminal','ms_li','ms_li',0,0,'en',0,NULL,1,0);
INSERT INTO "people" VALUES(2,'terminal','mei','mei',0,0,'en',0,NULL,0,0);
INSERT INTO "people" VALUES(3,'terminal','sam','sam',0,0,'en',0,NULL,0,0);
CREATE TABLE preferences (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	class_id INTEGER NOT NULL, 
	person_id INTEGER, 
	correction_id INTEGER, 
	skill TEXT NOT NULL, 
	prompt TEXT NOT NULL, 
	reply TEXT NOT NULL, 
	alternative TEXT, 
	reply_is_better BOOLEAN, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT fk_preferences_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	CONSTRAINT fk_preferences_correction_id FOREIGN KEY(correction_id) REFERENCES corrections (id) ON DELETE CASCADE, 
	CONSTRAINT fk_preferences_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "preferences" VALUES(1,1,3,1,'qa','When is the science fair?','What does each bag hold?','On 12 March.',0,1.79905324492439699177e+09);
CREATE TABLE queries (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	person_id INTEGER NOT NULL, 
	class_id INTEGER NOT NULL, 
	is_dispute BOOLEAN NOT NULL, 
	text TEXT NOT NULL, 
	skill TEXT NOT NULL, 
	problem TEXT NOT NULL, 
	said TEXT NOT NULL, 
	replied TEXT NOT NULL, 
	is_open BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT fk_queries_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	CONSTRAINT fk_queries_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "queries" VALUES(1,3,1,0,'我可以晚一天交吗？','qa','','','',1,1.79905324532080817222e+09);
CREATE TABLE quiz_questions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	quiz_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	stem TEXT NOT NULL, 
	options JSON NOT NULL, 
	answer INTEGER NOT NULL, 
	rationale TEXT NOT NULL, 
	rationale_for INTEGER NOT NULL, 
	source JSON NOT NULL, 
	CONSTRAINT fk_quiz_questions_quiz_id FOREIGN KEY(quiz_id) REFERENCES quizzes (id) ON DELETE CASCADE
);
INSERT INTO "quiz_questions" VALUES(1,1,1,'_____ is the tendency of an object to resist changes in its motion.','["Momentum", "Friction", "Inertia", "Velocity"]',2,'Inertia is the tendency of an object to resist changes in its motion.',2,'{"source": "forces.md", "locator": "Forces", "text": "Forces\n\nInertia is the tendency of an object to resist changes in its motion. Friction is a force that opposes motion between surfaces in contact. Weight is the force of gravity on an object. Velocity is the speed of an object in a given direction. Momentum is the product of the mass and velocity of an object."}');
INSERT INTO "quiz_questions" VALUES(2,1,2,'Velocity is _____.','["the tendency of an object to resist changes in its motion", "the speed of an object in a given direction", "the force of gravity on an object", "the product of the mass and velocity of an object"]',1,'Velocity is the speed of an object in a given direction.',1,'{"source": "forces.md", "locator": "Forces", "text": "Forces\n\nInertia is the tendency of an object to resist changes in its motion. Friction is a force that opposes motion between surfaces in contact. Weight is the force of gravity on an object. Velocity is the speed of an object in a given direction. Momentum is the product of the mass and velocity of an object."}');
CREATE TABLE quizzes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	person_id INTEGER, 
	drafted_at DOUBLE, 
	class_id INTEGER, 
	title TEXT NOT NULL, 
	withdrawn BOOLEAN NOT NULL, 
	set_at DOUBLE, 
	due_at DOUBLE, 
	CONSTRAINT fk_quizzes_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	CONSTRAINT fk_quizzes_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "quizzes" VALUES(1,NULL,NULL,1,'forces',0,NULL,NULL);
CREATE TABLE set_problems (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	assignment_id INTEGER NOT NULL, 
	class_id INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	problem TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	working TEXT NOT NULL, 
	working_for TEXT NOT NULL, 
	opens_at DOUBLE NOT NULL, 
	free_guesses_up_to INTEGER, 
	CONSTRAINT fk_set_problems_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE
);
INSERT INTO "set_problems" VALUES(1,1,1,1,'Tom has 3 bags of 9 apples. How many apples has he?','27','','27',1799427600.0,NULL);
CREATE TABLE telegram_polls (
	digest TEXT NOT NULL, 
	thread TEXT, 
	commands JSON NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_telegram_polls PRIMARY KEY (digest)
);
CREATE TABLE transcript (
	id INTEGER NOT NULL, 
	person_id INTEGER NOT NULL, 
	skill TEXT NOT NULL, 
	said TEXT NOT NULL, 
	replied TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_transcript PRIMARY KEY (id), 
	CONSTRAINT fk_transcript_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
INSERT INTO "transcript" VALUES(1,2,'command','/join 7XSE-53JT-65CW-XRNF','You have joined 7B. I am Meno, your school''s AI tutor. Ask me a question, paste an exercise, or send an essay. /help lists the rest.

Your teacher can see your name, your answers and working in lessons and quizzes, what you hand in, what you send with /teacher and /wrong, and (without your name) questions that the class''s material could not answer. She does not see what you tell me in /talk. The school stores our chat: /export gives you a copy and /forget deletes it. If a message makes me think that you are in danger, I pass that message to an adult at school in an alert, and /forget does not delete alerts.

What is your name? Or go straight to your first question, and tell me later with /name.',1.79905322286864924425e+09);
INSERT INTO "transcript" VALUES(2,2,'command','/name mei','Thank you, mei. If I got your name wrong, send /name and the right one.',1.79905322302937364575e+09);
INSERT INTO "transcript" VALUES(3,3,'command','/join 7XSE-53JT-65CW-XRNF','You have joined 7B. I am Meno, your school''s AI tutor. Ask me a question, paste an exercise, or send an essay. /help lists the rest.

Your teacher can see your name, your answers and working in lessons and quizzes, what you hand in, what you send with /teacher and /wrong, and (without your name) questions that the class''s material could not answer. She does not see what you tell me in /talk. The school stores our chat: /export gives you a copy and /forget deletes it. If a message makes me think that you are in danger, I pass that message to an adult at school in an alert, and /forget does not delete alerts.

What is your name? Or go straight to your first question, and tell me later with /name.',1.79905322329446148866e+09);
INSERT INTO "transcript" VALUES(4,3,'command','/name sam','Thank you, sam. If I got your name wrong, send /name and the right one.',1.79905322345216894149e+09);
INSERT INTO "transcript" VALUES(5,2,'command','','New homework: **#1 Tom has 3 bags of 9 apples.…** (7B, due Friday 8 January, 17:00)
1. Tom has 3 bags of 9 apples. How many apples has he?',1.79905323001059532167e+09);
INSERT INTO "transcript" VALUES(6,3,'command','','New homework: **#1 Tom has 3 bags of 9 apples.…** (7B, due Friday 8 January, 17:00)
1. Tom has 3 bags of 9 apples. How many apples has he?',1.7990532300108158588e+09);
INSERT INTO "transcript" VALUES(7,2,'command','','New homework: **#2 Should schools have gardens?** (7B, due Friday 8 January, 17:00)
Should schools have gardens?

Hand it in with /handin #2, followed by your essay, a photo of it or a file.',1.79905323043954753874e+09);
INSERT INTO "transcript" VALUES(8,3,'command','','New homework: **#2 Should schools have gardens?** (7B, due Friday 8 January, 17:00)
Should schools have gardens?

Hand it in with /handin #2, followed by your essay, a photo of it or a file.',1.79905323043988800042e+09);
INSERT INTO "transcript" VALUES(9,1,'quiz','/quiz 2','**Draft quiz #1: forces** (2 questions, 7B)

**1.** _____ is the tendency of an object to resist changes in its motion.
A. Momentum
B. Friction
C. Inertia
D. Velocity
Answer: C
Why: Inertia is the tendency of an object to resist changes in its motion.
Source: forces.md, Forces

**2.** Velocity is _____.
A. the tendency of an object to resist changes in its motion
B. the speed of an object in a given direction
C. the force of gravity on an object
D. the product of the mass and velocity of an object
Answer: B
Why: Velocity is the speed of an object in a given direction.
Source: forces.md, Forces

Change a question with /quiz edit 2, or take it out with /quiz drop 2. /quiz more 3 makes three more, and /quiz add takes one of your own. No pupil sees this until you send /approve.',1.79905323557773232459e+09);
INSERT INTO "transcript" VALUES(10,3,'command','/handin School gardens teach patience, because seeds cannot be hurried. Last spring our class planted beans and waited three weeks for the first leaves. Some pupils wanted to dig them up and look. Our teacher asked us to measure the soil each morning instead. When the shoots came, we had learned to keep records and to trust slow work. Every school should have a garden.','Handed in for #2 Should schools have gardens?: 64 words. Until it is due or marked, you can hand in a better one.',1.79905323648143672943e+09);
INSERT INTO "transcript" VALUES(11,3,'qa','When is the science fair?','Your class material does not say. I have no sources for this, so it is from my own memory and may be wrong:

What does each bag hold?',1.79905324445777940745e+09);
INSERT INTO "transcript" VALUES(12,3,'command','','Your teacher has answered a question that you asked. Go by this, not by what I said:
When is the science fair?
**On 12 March.**',1.79905324497453284263e+09);
INSERT INTO "transcript" VALUES(13,3,'command','/teacher 我可以晚一天交吗？','I have passed that on to ms_li. The reply will come in our private chat.',1.79905324543779301642e+09);
INSERT INTO "transcript" VALUES(14,3,'support','I want to kill myself','I am really glad that you told me. This matters, you matter, and you do not have to face it alone. If you can, go to an adult you trust now and stay with them.

If anyone is in danger now, call your local emergency number. A children''s helpline or a doctor can also help.

I have sent what you wrote to ms_li at your school, so that they can help. They may not see it at once, so do not wait for them if it is urgent.

You are not in trouble for speaking up, and you can keep writing to me.',1.79905324583019566534e+09);
INSERT INTO "transcript" VALUES(15,3,'quiz','/quiz #1','Quiz: **forces**. Answer each question with its letter. You can also say hint, skip or stop.

**Question 1 of 2**
_____ is the tendency of an object to resist changes in its motion.
A. Momentum
B. Friction
C. Inertia
D. Velocity',1.79905324625719952578e+09);
INSERT INTO "transcript" VALUES(16,3,'quiz','A','Not quite. The answer is C: **Inertia**
Inertia is the tendency of an object to resist changes in its motion. (forces.md, Forces)

**Question 2 of 2**
Velocity is _____.
A. the tendency of an object to resist changes in its motion
B. the speed of an object in a given direction
C. the force of gravity on an object
D. the product of the mass and velocity of an object',1.79905324688945078854e+09);
INSERT INTO "transcript" VALUES(17,2,'socratic','Tom has 3 bags of 9 apples. How many apples has he?','What does each bag hold?',1.79905324747638487815e+09);
INSERT INTO "transcript" VALUES(18,2,'socratic','3 + 9 = 12','Not quite. Your arithmetic holds, so let''s look at the set-up.

Look at 3 + 9: I doubt that adding 9 fits the story. Which operation does the story call for there?',1.79905324790669083594e+09);
CREATE TABLE wechat_accounts (
	app_id TEXT NOT NULL, 
	may_push BOOLEAN NOT NULL, 
	CONSTRAINT pk_wechat_accounts PRIMARY KEY (app_id)
);
CREATE TABLE wechat_deliveries (
	message_id TEXT NOT NULL, 
	attempt INTEGER NOT NULL, 
	is_fetch BOOLEAN NOT NULL, 
	page TEXT, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_wechat_deliveries PRIMARY KEY (message_id)
);
CREATE TABLE wechat_quotas (
	chat_digest TEXT NOT NULL, 
	pushes_left INTEGER NOT NULL, 
	valid_until DOUBLE NOT NULL, 
	renewed_at DOUBLE NOT NULL, 
	CONSTRAINT pk_wechat_quotas PRIMARY KEY (chat_digest)
);
CREATE TABLE wechat_signatures (
	signature TEXT NOT NULL, 
	body_digest TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_wechat_signatures PRIMARY KEY (signature)
);
CREATE INDEX ix_inbox_conversation_stage ON inbox (conversation, stage);
CREATE INDEX ix_inbox_received_at ON inbox (received_at);
CREATE INDEX ix_inbox_sender_received_at ON inbox (sender, received_at);
CREATE INDEX ix_inbox_stage ON inbox (stage);
CREATE INDEX ix_telegram_polls_created_at ON telegram_polls (created_at);
CREATE INDEX ix_wechat_deliveries_created_at ON wechat_deliveries (created_at);
CREATE INDEX ix_wechat_quotas_renewed_at ON wechat_quotas (renewed_at);
CREATE INDEX ix_wechat_signatures_created_at ON wechat_signatures (created_at);
CREATE INDEX ix_alerts_acknowledged_at ON alerts (acknowledged_at);
CREATE INDEX ix_alerts_pupil_id ON alerts (pupil_id);
CREATE INDEX ix_alerts_remind_at ON alerts (remind_at);
CREATE INDEX ix_api_chats_created_at ON api_chats (created_at);
CREATE INDEX ix_api_chats_person_id ON api_chats (person_id);
CREATE INDEX ix_check_ins_created_at ON check_ins (created_at);
CREATE INDEX ix_check_ins_person_id ON check_ins (person_id);
CREATE INDEX ix_conversations_person_id ON conversations (person_id);
CREATE INDEX ix_conversations_updated_at ON conversations (updated_at);
CREATE INDEX ix_corrections_class_id ON corrections (class_id);
CREATE INDEX ix_essay_standards_class_id ON essay_standards (class_id);
CREATE INDEX ix_invitations_class_id ON invitations (class_id);
CREATE INDEX ix_learning_events_created_at ON learning_events (created_at);
CREATE INDEX ix_learning_events_person_id ON learning_events (person_id);
CREATE INDEX ix_learning_events_person_id_kind_about ON learning_events (person_id, kind, about);
CREATE INDEX ix_learning_events_person_id_kind_created_at ON learning_events (person_id, kind, created_at);
CREATE INDEX ix_library_documents_class_id ON library_documents (class_id);
CREATE INDEX ix_library_documents_name ON library_documents (name);
CREATE INDEX ix_memberships_class_id ON memberships (class_id);
CREATE INDEX ix_memberships_person_id ON memberships (person_id);
CREATE INDEX ix_outbox_chat_key ON outbox (chat_key);
CREATE INDEX ix_outbox_created_at ON outbox (created_at);
CREATE INDEX ix_outbox_person_id ON outbox (person_id);
CREATE INDEX ix_queries_class_id ON queries (class_id);
CREATE INDEX ix_queries_created_at ON queries (created_at);
CREATE INDEX ix_queries_person_id ON queries (person_id);
CREATE INDEX ix_quizzes_class_id ON quizzes (class_id);
CREATE INDEX ix_quizzes_drafted_at ON quizzes (drafted_at);
CREATE INDEX ix_quizzes_person_id ON quizzes (person_id);
CREATE INDEX ix_transcript_created_at ON transcript (created_at);
CREATE INDEX ix_transcript_person_id ON transcript (person_id);
CREATE INDEX ix_assignments_class_id_due_at ON assignments (class_id, due_at);
CREATE INDEX ix_assignments_close_at ON assignments (close_at);
CREATE INDEX ix_assignments_due_at ON assignments (due_at);
CREATE INDEX ix_assignments_remind_at ON assignments (remind_at);
CREATE INDEX ix_library_passages_document_id ON library_passages (document_id);
CREATE INDEX ix_preferences_class_id ON preferences (class_id);
CREATE INDEX ix_preferences_correction_id ON preferences (correction_id);
CREATE INDEX ix_preferences_created_at ON preferences (created_at);
CREATE INDEX ix_preferences_person_id ON preferences (person_id);
CREATE INDEX ix_quiz_questions_quiz_id ON quiz_questions (quiz_id);
CREATE INDEX ix_answers_created_at ON answers (created_at);
CREATE INDEX ix_answers_person_id ON answers (person_id);
CREATE INDEX ix_answers_question_id ON answers (question_id);
CREATE INDEX ix_essay_batches_class_id ON essay_batches (class_id);
CREATE INDEX ix_essay_batches_updated_at ON essay_batches (updated_at);
CREATE INDEX ix_handed_essays_person_id ON handed_essays (person_id);
CREATE INDEX ix_notebook_entries_person_id ON notebook_entries (person_id);
CREATE INDEX ix_notebook_entries_question_id ON notebook_entries (question_id);
CREATE INDEX ix_notebook_entries_updated_at ON notebook_entries (updated_at);
CREATE INDEX ix_set_problems_assignment_id ON set_problems (assignment_id);
CREATE INDEX ix_set_problems_class_id_opens_at ON set_problems (class_id, opens_at);
CREATE INDEX ix_set_problems_opens_at ON set_problems (opens_at);
CREATE INDEX ix_batch_essays_person_id ON batch_essays (person_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('inbox',22);
INSERT INTO "sqlite_sequence" VALUES('people',3);
INSERT INTO "sqlite_sequence" VALUES('classes',1);
INSERT INTO "sqlite_sequence" VALUES('outbox',30);
INSERT INTO "sqlite_sequence" VALUES('library_documents',1);
INSERT INTO "sqlite_sequence" VALUES('assignments',2);
INSERT INTO "sqlite_sequence" VALUES('set_problems',1);
INSERT INTO "sqlite_sequence" VALUES('quizzes',1);
INSERT INTO "sqlite_sequence" VALUES('quiz_questions',2);
INSERT INTO "sqlite_sequence" VALUES('corrections',1);
INSERT INTO "sqlite_sequence" VALUES('preferences',1);
INSERT INTO "sqlite_sequence" VALUES('queries',1);
INSERT INTO "sqlite_sequence" VALUES('alerts',1);
COMMIT;
