/// How soon a task should run. The oldest task of the highest priority runs next.
///
/// ```
/// use idlewire_scheduler::Priority;
///
/// assert!(Priority::UserBlocking > Priority::default());
/// assert_eq!(Priority::Background.name(), "background");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Nobody is waiting for it: building an index, warming a cache.
    Background,
    /// The user will see the result, but can carry on without it.
    #[default]
    UserVisible,
    /// The user cannot go on until it is done.
    UserBlocking,
}

impl Priority {
    /// Every priority, highest first.
    pub const ALL: [Self; 3] = [Self::UserBlocking, Self::UserVisible, Self::Background];

    /// The name that `scheduler.postTask` knows it by.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Background => "background",
            Self::UserVisible => "user-visible",
            Self::UserBlocking => "user-blocking",
        }
    }
}
